import type { Transaction } from '../sql/database.ts'
import { Citations } from './citations.ts'
import { Claims } from './claims.ts'
import { ClockReadings } from './clock-readings.ts'
import { Definitions } from './definitions.ts'
import { DocValuePages } from './doc-value-pages.ts'
import { Dump } from './dump.ts'
import { ErasedScopes } from './erased-scopes.ts'
import { Extractions } from './extractions.ts'
import { Idempotency } from './idempotency.ts'
import { Lookalikes } from './lookalikes.ts'
import { Marks } from './marks.ts'
import { Memories } from './memories.ts'
import { Mentions } from './mentions.ts'
import { OldVersions } from './old-versions.ts'
import { EventOutbox } from './outbox.ts'
import { Outcomes } from './outcomes.ts'
import { Postings } from './postings.ts'
import { Rejections } from './rejections.ts'
import { Replies } from './replies.ts'
import { Rules } from './rules.ts'
import type { MemorySchema } from './schema.ts'
import { Selections } from './selections.ts'
import { Shelves } from './shelves.ts'
import { Sightings } from './sightings.ts'
import { ComparedTexts } from './sources.ts'
import { Spaces } from './spaces.ts'
import { Spending } from './spending.ts'
import type { TenantState } from './tenants.ts'
import { Tenants } from './tenants.ts'
import { Tokens } from './tokens.ts'
import { Tombstones } from './tombstones.ts'
import { Vectors } from './vectors.ts'
import { Writers } from './writers.ts'

const CLASSES = {
  clockReadings: ClockReadings,
  shelves: Shelves,
  memories: Memories,
  citations: Citations,
  sources: ComparedTexts,
  sightings: Sightings,
  claims: Claims,
  marks: Marks,
  mentions: Mentions,
  oldVersions: OldVersions,
  definitions: Definitions,
  rejections: Rejections,
  rules: Rules,
  selections: Selections,
  writers: Writers,
  outcomes: Outcomes,
  postings: Postings,
  docValues: DocValuePages,
  vectors: Vectors,
  spaces: Spaces,
  extractions: Extractions,
  spending: Spending,
  tombstones: Tombstones,
  erasedScopes: ErasedScopes,
  idempotency: Idempotency,
  replies: Replies,
  tokens: Tokens,
  outbox: EventOutbox,
  dump: Dump,
  tenants: Tenants,
  lookalikes: Lookalikes,
}

/** One tenant's tables inside one transaction. No query on them can reach another tenant. */
export type Queries = {
  readonly [Name in keyof typeof CLASSES]: InstanceType<(typeof CLASSES)[Name]>
} & { readonly transaction: Pick<Transaction<MemorySchema>, 'giveWay'> }

interface Made {
  transaction: Transaction<MemorySchema>
  tables: Map<string, unknown>
}

/** A transaction uses only a few tables, so each table object is created on first use. */
const ON_DEMAND: object = {}
for (const [name, Class] of Object.entries(CLASSES)) {
  Object.defineProperty(ON_DEMAND, name, {
    get(this: Made) {
      if (!this.tables.has(name)) this.tables.set(name, new Class(this.transaction))
      return this.tables.get(name)
    },
  })
}

export function queriesOf(transaction: Transaction<MemorySchema>): Queries {
  return Object.assign(Object.create(ON_DEMAND), { transaction, tables: new Map() } satisfies Made)
}

/** The tables once the tenant's own row has been read. */
export interface Tables extends Queries {
  /** In a write, changes to this are saved with the commit. */
  state: TenantState
}
