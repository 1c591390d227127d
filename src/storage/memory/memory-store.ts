import type { Kysely } from 'kysely'
import { WHOLE_STORE, type WriteOptions } from '../database.ts'
import { Part } from '../part.ts'
import { Citations } from './citations.ts'
import { Claims } from './claims.ts'
import { ClockReadings } from './clock-readings.ts'
import { Decks } from './decks.ts'
import { Definitions } from './definitions.ts'
import { Dump } from './dump.ts'
import { ErasedScopes } from './erased-scopes.ts'
import { Extractions } from './extractions.ts'
import { Idempotency } from './idempotency.ts'
import { Jobs } from './jobs.ts'
import { Marks } from './marks.ts'
import { Memories } from './memories.ts'
import { EventOutbox } from './outbox.ts'
import { Outcomes } from './outcomes.ts'
import { Postings } from './postings.ts'
import { Rejections } from './rejections.ts'
import { Replies } from './replies.ts'
import { Rules } from './rules.ts'
import { MEMORY_KEYS, type MemorySchema } from './schema.ts'
import { Selections } from './selections.ts'
import { Shelves } from './shelves.ts'
import { Sightings } from './sightings.ts'
import { Spending } from './spending.ts'
import { type TenantState, Tenants } from './tenants.ts'
import { Tokens } from './tokens.ts'
import { Tombstones } from './tombstones.ts'
import { Vectors } from './vectors.ts'
import { Writers } from './writers.ts'

/** One tenant's tables inside one transaction. No query on them can reach another tenant. */
export interface Tables {
  /** In a write, changes to this are saved with the commit. */
  state: TenantState
  clockReadings: ClockReadings
  shelves: Shelves
  memories: Memories
  citations: Citations
  sightings: Sightings
  claims: Claims
  marks: Marks
  definitions: Definitions
  rejections: Rejections
  rules: Rules
  selections: Selections
  writers: Writers
  outcomes: Outcomes
  postings: Postings
  decks: Decks
  vectors: Vectors
  jobs: Jobs
  extractions: Extractions
  spending: Spending
  tombstones: Tombstones
  erasedScopes: ErasedScopes
  idempotency: Idempotency
  replies: Replies
  tokens: Tokens
  outbox: EventOutbox
  dump: Dump
}

/** The memories and all that belongs to them, on any engine. */
export class MemoryStore extends Part<MemorySchema> {
  protected readonly keys = MEMORY_KEYS

  read<T>(tenant: string, work: (tables: Tables) => Promise<T>): Promise<T> {
    return this.database.read(tenant, async (sql) => work(await this.#tables(sql, tenant)))
  }

  write<T>(
    tenant: string,
    work: (tables: Tables) => Promise<T>,
    options?: WriteOptions,
  ): Promise<T> {
    const andSaveState = async (sql: Kysely<MemorySchema>): Promise<T> => {
      const tables = await this.#tables(sql, tenant)
      const result = await work(tables)
      await new Tenants(this.transaction(sql, tenant)).save(tables.state)
      return result
    }
    return this.database.write(tenant, andSaveState, options)
  }

  /** Every tenant, or only those with erased bytes still in the files, or with turns to be read. */
  tenants({ awaitingScrub = false, awaitingExtraction = false } = {}): Promise<string[]> {
    return this.database.read(WHOLE_STORE, async (sql) => {
      const rows = await sql
        .selectFrom('tenants')
        .select('tenant')
        .$if(awaitingScrub, (all) => all.whereRef('erasures', '>', 'scrubbed_erasures'))
        .$if(awaitingExtraction, (all) => all.where('awaits_extraction', '=', 1))
        .orderBy('tenant')
        .execute()
      return rows.map(({ tenant }) => tenant)
    })
  }

  /** By tenant, how far its commits have come, and whether it is known to have lost some. */
  progress(): Promise<Map<string, Pick<TenantState, 'lastEvent' | 'isBehind'>>> {
    return this.database.read(WHOLE_STORE, async (sql) => {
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

  async #tables(sql: Kysely<MemorySchema>, tenant: string): Promise<Tables> {
    const transaction = this.transaction(sql, tenant)
    return {
      state: await new Tenants(transaction).load(),
      clockReadings: new ClockReadings(transaction),
      shelves: new Shelves(transaction),
      memories: new Memories(transaction),
      citations: new Citations(transaction),
      sightings: new Sightings(transaction),
      claims: new Claims(transaction),
      marks: new Marks(transaction),
      definitions: new Definitions(transaction),
      rejections: new Rejections(transaction),
      rules: new Rules(transaction),
      selections: new Selections(transaction),
      writers: new Writers(transaction),
      outcomes: new Outcomes(transaction),
      postings: new Postings(transaction),
      decks: new Decks(transaction),
      vectors: new Vectors(transaction),
      jobs: new Jobs(transaction),
      extractions: new Extractions(transaction),
      spending: new Spending(transaction),
      tombstones: new Tombstones(transaction),
      erasedScopes: new ErasedScopes(transaction),
      idempotency: new Idempotency(transaction),
      replies: new Replies(transaction),
      tokens: new Tokens(transaction),
      outbox: new EventOutbox(transaction),
      dump: new Dump(transaction),
    }
  }
}
