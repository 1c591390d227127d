import { AsknownError } from '../../model/errors.ts'
import { copiedTables } from '../sql/catalogue.ts'
import { pagesOf, untyped } from '../sql/rows.ts'
import { Table } from '../sql/table.ts'
import { MEMORY_TABLES, type MemorySchema } from './schema.ts'

/** A row in an engine-independent JSON form. */
export interface DumpedRow {
  table: string
  row: Record<string, string | number | null | { base64: string }>
}

// The `tenants` row is excluded: it is the tenant's state, which every write saves separately.
const { tenants: _state, ...OTHER_TABLES } = MEMORY_TABLES
const TABLES = copiedTables<Omit<MemorySchema, 'tenants'>>(OTHER_TABLES)

/** All of one tenant's rows, for a backup. */
export class Dump extends Table<MemorySchema> {
  async *rows(): AsyncGenerator<DumpedRow> {
    for (const { name: table, key } of TABLES) {
      for await (const page of pagesOf(untyped(this.sql), this.tenant, table, key)) {
        for (const { tenant: _, ...fields } of page) {
          const row = Object.entries(fields).map(([name, value]) => [
            name,
            value instanceof Buffer ? { base64: value.toString('base64') } : value,
          ])
          yield { table, row: Object.fromEntries(row) }
        }
      }
    }
  }

  async insert(table: string, rows: readonly DumpedRow['row'][]): Promise<void> {
    if (!TABLES.some(({ name }) => name === table)) {
      throw new AsknownError('CORRUPT', 'The backup has an unknown table. Use another backup.')
    }
    const values = rows.map((row) => {
      const fields = Object.entries(row).map(([name, value]) => [
        name,
        typeof value === 'object' && value ? Buffer.from(value.base64, 'base64') : value,
      ])
      return { ...Object.fromEntries(fields), tenant: this.tenant }
    })
    await untyped(this.sql).insertInto(table).values(values).execute()
  }

  async clear(): Promise<void> {
    for (const table of Object.keys(OTHER_TABLES))
      await untyped(this.sql).deleteFrom(table).where('tenant', '=', this.tenant).execute()
  }
}
