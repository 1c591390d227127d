import { Table } from '../sql/table.ts'
import type { MemorySchema } from './schema.ts'

/** Keyed hashes of the texts and values that a reviewer rejected, with the memory that said each. */
export class Rejections extends Table<MemorySchema> {
  async insert(memory: string, digests: readonly string[]): Promise<void> {
    const rows = digests.map((digest) => ({ tenant: this.tenant, digest, memory }))
    await this.sql.insertInto('rejections').values(rows).execute()
  }

  async among(digests: readonly string[]): Promise<Set<string>> {
    const rows = await this.seek(
      'rejections.among',
      { column: 'digest', values: digests },
      (tenant) => this.sql.selectFrom('rejections').select('digest').where('tenant', '=', tenant),
    )
    return new Set(rows.map(({ digest }) => digest))
  }

  async remove(by: 'digest' | 'memory', values: readonly string[]): Promise<void> {
    await this.removeAmong('rejections', by, values)
  }
}
