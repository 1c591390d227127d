import type { Kysely } from 'kysely'
import type { Database, WriteOptions } from '../database.ts'
import { Citations } from './citations.ts'
import { Decks } from './decks.ts'
import { Idempotency } from './idempotency.ts'
import { Memories } from './memories.ts'
import { Outbox } from './outbox.ts'
import { Postings } from './postings.ts'
import type { MemorySchema } from './schema.ts'
import { Shelves } from './shelves.ts'
import { type TenantState, Tenants } from './tenants.ts'
import { Tombstones } from './tombstones.ts'

/** One tenant's tables inside one transaction. No query on them can reach another tenant. */
export interface Tables {
  /** In a write, changes to this are saved with the commit. */
  state: TenantState
  shelves: Shelves
  memories: Memories
  citations: Citations
  postings: Postings
  decks: Decks
  tombstones: Tombstones
  idempotency: Idempotency
  outbox: Outbox
}

/** The memories and all that belongs to them, on any engine. */
export class MemoryStore {
  readonly #database: Database<MemorySchema>

  constructor(database: Database<MemorySchema>) {
    this.#database = database
  }

  read<T>(tenant: string, work: (tables: Tables) => Promise<T>): Promise<T> {
    return this.#database.read(async (sql) => work(await this.#tables(sql, tenant)))
  }

  write<T>(
    tenant: string,
    work: (tables: Tables) => Promise<T>,
    options?: WriteOptions,
  ): Promise<T> {
    return this.#database.write(async (sql) => {
      const tables = await this.#tables(sql, tenant)
      const result = await work(tables)
      await new Tenants({ sql, dialect: this.#database.dialect, tenant }).save(tables.state)
      return result
    }, options)
  }

  /** The tenants with an erasure whose bytes may still be in the files. */
  tenantsAwaitingScrub(): Promise<string[]> {
    return this.#database.read(async (sql) => {
      const rows = await sql
        .selectFrom('tenants')
        .select('tenant')
        .whereRef('erasures', '>', 'scrubbed_erasures')
        .execute()
      return rows.map(({ tenant }) => tenant)
    })
  }

  scrub(patience?: number): Promise<boolean> {
    return this.#database.scrub(patience)
  }

  problems(): Promise<string[]> {
    return this.#database.problems()
  }

  async #tables(sql: Kysely<MemorySchema>, tenant: string): Promise<Tables> {
    const transaction = { sql, dialect: this.#database.dialect, tenant }
    return {
      state: await new Tenants(transaction).load(),
      shelves: new Shelves(transaction),
      memories: new Memories(transaction),
      citations: new Citations(transaction),
      postings: new Postings(transaction),
      decks: new Decks(transaction),
      tombstones: new Tombstones(transaction),
      idempotency: new Idempotency(transaction),
      outbox: new Outbox(transaction),
    }
  }
}
