import type { Importance, Kind } from '../../model/memory.ts'
import type { Origin } from '../../model/origin.ts'
import type { TableKeys } from '../rows.ts'
import type { ScopeColumns } from '../scope-columns.ts'

type Flag = 0 | 1

interface Tenanted {
  tenant: string
}

export interface TenantRow extends Tenanted {
  last_memory: number
  last_shelf: number
  last_event: number
  last_commit_at: number
  anchor_size: number
  anchor_hash: string
  erasures: number
  scrubbed_erasures: number
  last_name_erasure: number
  secret_patterns: string
}

export interface ShelfRow extends Tenanted, ScopeColumns {
  id: number
  private: Flag
  slots: number
}

export interface MemoryRow extends Tenanted {
  seq: number
  id: string
  shelf: number
  slot: number
  written_from: number | null
  digest: string
  salt: string
  kind: Kind
  importance: Importance
  confidence: number | null
  actor: string
  origin: Origin
  speaker: string | null
  thread: string | null
  observed_at: number
  valid_from: number
  valid_until: number | null
  recorded_at: number
  ref: string | null
  tags: string
  metadata: string
  text: string
}

export interface CitationRow extends Tenanted {
  citing: string
  cited: string
}

export interface PostingsRow extends Tenanted {
  shelf: number
  block: number
  term: string
  list: Uint8Array
}

export interface DeckRow extends Tenanted {
  shelf: number
  deck: number
  cards: Uint8Array
}

export interface TombstoneRow extends Tenanted, ScopeColumns {
  id: string
  private: Flag
  erased_at: number
  digest: string | null
}

export interface IdempotencyRow extends Tenanted {
  key: string
  memory: string
  input: string | null
  result: string
}

export interface OutboxRow extends Tenanted {
  seq: number
  event: string
}

export interface SettingRow extends Tenanted {
  name: string
  value: string
}

export interface MemorySchema {
  settings: SettingRow
  tenants: TenantRow
  shelves: ShelfRow
  memories: MemoryRow
  citations: CitationRow
  postings: PostingsRow
  decks: DeckRow
  tombstones: TombstoneRow
  idempotency: IdempotencyRow
  outbox: OutboxRow
}

export const MEMORY_KEYS: TableKeys<MemorySchema> = {
  tenants: [],
  shelves: ['id'],
  memories: ['seq'],
  citations: ['citing', 'cited'],
  postings: ['shelf', 'block', 'term'],
  decks: ['shelf', 'deck'],
  tombstones: ['id'],
  idempotency: ['key'],
  outbox: ['seq'],
}

export function flag(value: boolean): Flag {
  return value ? 1 : 0
}
