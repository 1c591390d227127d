import { Table } from '../sql/table.ts'
import type { MemorySchema, SpaceRow } from './schema.ts'

export type StoredSpace = Omit<SpaceRow, 'tenant'>

/**
 * The embedders of which a tenant has vectors, and how far each has come. Every memory after that is
 * its queue, so the work is as durable as its memory, costs a write nothing, and is never there twice.
 */
export class Spaces extends Table<MemorySchema> {
  async of(version: string): Promise<StoredSpace | undefined> {
    const [space] = await this.prepared('spaces.of', { version }, (given) =>
      this.sql
        .selectFrom('spaces')
        .select(['id', 'version', 'through', 'calibration'])
        .where((eb) => eb.and(given)),
    )
    return space
  }

  all(): Promise<Omit<StoredSpace, 'calibration'>[]> {
    return this.selectFrom('spaces').select(['id', 'version', 'through']).execute()
  }

  async add(space: StoredSpace): Promise<void> {
    await this.sql
      .insertInto('spaces')
      .values({ tenant: this.tenant, ...space })
      .execute()
  }

  /** Without an id, all of them. */
  async update(
    change: Partial<Pick<SpaceRow, 'through' | 'calibration'>>,
    id?: number,
  ): Promise<void> {
    await this.sql
      .updateTable('spaces')
      .set(change)
      .where((eb) => eb.and({ tenant: this.tenant, id }))
      .execute()
  }

  /** With its vectors. */
  async remove(id: number): Promise<void> {
    const { tenant } = this
    for (const table of ['vectors', 'sketches'] as const)
      await this.sql
        .deleteFrom(table)
        .where((eb) => eb.and({ tenant, space: id }))
        .execute()
    await this.sql
      .deleteFrom('spaces')
      .where((eb) => eb.and({ tenant, id }))
      .execute()
  }
}
