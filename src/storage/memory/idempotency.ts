import type { Status } from '../../model/standing/standing.ts'
import { parseStored } from '../sql/stored-json.ts'
import { Table } from '../sql/table.ts'
import type { MemorySchema } from './schema.ts'

/** The first use of an idempotency key. The key and the input are keyed hashes. */
export interface KeyUse {
  key: string
  memory: string
  /** Absent once the memory is erased. */
  input: string | undefined
  /** Absent until the first commit with this key has its results. For a kept duplicate, `id` is the original's. */
  result?: Status & { id?: string; outcome: 'stored' | 'duplicate'; conflicts: string[] }
}

export class Idempotency extends Table<MemorySchema> {
  insert(uses: readonly KeyUse[]): void {
    const rows = uses.map(({ key, memory, input, result }) => ({
      tenant: this.tenant,
      key,
      memory,
      input,
      result: JSON.stringify(result),
    }))
    this.insertRows('idempotency', rows, (some) => this.sql.insertInto('idempotency').values(some))
  }

  find(keys: readonly string[]): Promise<KeyUse[]> {
    return this.#select('key', keys)
  }

  of(memories: readonly string[]): Promise<KeyUse[]> {
    return this.#select('memory', memories)
  }

  async #select(by: 'key' | 'memory', values: readonly string[]): Promise<KeyUse[]> {
    const rows = await this.seek(`idempotency by ${by}`, { column: by, values }, (tenant) =>
      this.sql
        .selectFrom('idempotency')
        .select(['key', 'memory', 'input', 'result'])
        .where('tenant', '=', tenant),
    )
    return rows.map((row) => ({
      ...row,
      input: row.input ?? undefined,
      result: parseStored(row.result),
    }))
  }

  async dropInputs(memories: readonly string[]): Promise<void> {
    await this.updateTable('idempotency')
      .set({ input: null, result: '{}' })
      .where(this.dialect.oneOf('memory', memories))
      .execute()
  }

  async remove(memories: readonly string[]): Promise<void> {
    await this.removeAmong('idempotency', 'memory', memories)
  }
}
