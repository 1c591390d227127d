import { together } from '../../model/together.ts'
import type { Transaction } from '../sql/database.ts'
import { WHOLE_STORE, type WriteOptions } from '../sql/database.ts'
import { Part } from '../sql/part.ts'
import { MEMORY_TABLES, type MemorySchema } from './schema.ts'
import type { Queries, Tables } from './tables.ts'
import { queriesOf } from './tables.ts'
import type { TenantState } from './tenants.ts'

/** Starts prefetch queries that depend on nothing else, so that they share the transaction's first flight. */
export type Needs = (queries: Queries) => Promise<unknown>

/** The memories and all that belongs to them, on any engine. */
export class MemoryStore extends Part<MemorySchema> {
  protected readonly tables = MEMORY_TABLES

  /** Includes `settings`, whose dead rows contain the keys encrypted with a former secret. */
  override tablesToRewrite(): string[] {
    return ['settings', ...super.tablesToRewrite()]
  }

  read<T>(tenant: string, work: (tables: Tables) => Promise<T>, needs?: Needs): Promise<T> {
    return this.database.read(tenant, async (transaction) => work(await load(transaction, needs)))
  }

  glance<T>(tenant: string, work: (queries: Queries) => Promise<T>): Promise<T> {
    return this.database.glance(tenant, (transaction) => work(queriesOf(transaction)))
  }

  write<T>(
    tenant: string,
    work: (tables: Tables) => Promise<T>,
    options: WriteOptions & { needs?: Needs } = {},
  ): Promise<T> {
    const andSaveState = async (transaction: Transaction<MemorySchema>): Promise<T> => {
      const tables = await load(transaction, options.needs)
      const result = await work(tables)
      tables.tenants.save(tables.state)
      return result
    }
    return this.database.write(tenant, andSaveState, options)
  }

  /** Lists all tenants, or only those that await a scrub, extraction or an index rebuild. */
  tenants({
    awaitingScrub = false,
    awaitingExtraction = false,
    withOldIndex = false,
  } = {}): Promise<string[]> {
    return this.database.read(WHOLE_STORE, async ({ sql }) => {
      const rows = await sql
        .selectFrom('tenants')
        .select('tenant')
        .$if(awaitingScrub, (all) => all.whereRef('erasures', '>', 'scrubbed_erasures'))
        .$if(awaitingExtraction, (all) => all.where('awaits_extraction', '=', 1))
        .$if(withOldIndex, (all) => all.where('has_old_index', '=', 1))
        .orderBy('tenant')
        .execute()
      return rows.map(({ tenant }) => tenant)
    })
  }

  /** By tenant, the last commit number, and whether the store is known to have lost commits. */
  progress(): Promise<Map<string, Pick<TenantState, 'lastEvent' | 'isBehind'>>> {
    return this.database.read(WHOLE_STORE, async ({ sql }) => {
      const rows = await sql
        .selectFrom('tenants')
        .select(['tenant', 'last_event', 'is_behind'])
        .execute()
      return new Map(
        rows.map((row) => [
          row.tenant,
          { lastEvent: row.last_event, isBehind: row.is_behind === 1 },
        ]),
      )
    })
  }
}

async function load(transaction: Transaction<MemorySchema>, needs?: Needs): Promise<Tables> {
  const queries = queriesOf(transaction)
  const [state] = await together([queries.tenants.load(), needs?.(queries)])
  return Object.assign(queries, { state })
}
