import { Table } from '../sql/table.ts'
import type { MemorySchema, SpaceRow } from './schema.ts'

export type StoredSpace = Omit<SpaceRow, 'tenant'>

/**
 * One row for each embedder that a tenant has vectors from, with the last memory embedded (`through`). All later
 * memories form the work queue. So the queue is as durable as the memories, costs a write nothing, and has no
 * duplicates.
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

  /** Without `id`, updates all of the tenant's spaces. */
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

  /** Also removes the space's vectors and sketches. */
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
