import type { Admit } from '../../model/extraction/admission.ts'
import type { Op } from '../../model/facts/claim.ts'
import type { Clash, Hold, Lifting, Mark } from '../../model/marks/marks.ts'
import type { Form, Importance, Kind } from '../../model/memory/memory.ts'
import type { Origin } from '../../model/origin.ts'
import type { OutcomeType, TrustStatus } from '../../model/trust/score.ts'
import type { Catalogue } from '../sql/catalogue.ts'
import type { ScopeColumns } from '../sql/scope-columns.ts'
import type { ExtractionState } from './extractions.ts'
import type { TokenEnd } from './tokens.ts'

type Flag = 0 | 1

interface Tenanted {
  tenant: string
}

export interface TenantRow extends Tenanted {
  last_memory: number
  last_shelf: number
  last_claim: number
  last_mark: number
  last_trust: number
  last_rule: number
  last_event: number
  last_commit_at: number
  anchor_size: number
  anchor_hash: string
  erasures: number
  scrubbed_erasures: number
  last_name_erasure: number
  awaits_extraction: Flag
  secret_patterns: string
  /** Null until the tenant's first commit in format 2. */
  timekeeping: string | null
  is_behind: Flag
  is_emptied: Flag
  has_old_index: Flag
}

export interface ClockReadingRow extends Tenanted {
  recorded_at: number
  reading: number
}

export interface ShelfRow extends Tenanted, ScopeColumns {
  id: number
  private: Flag
  slots: number
}

export interface MemoryRow extends Tenanted {
  /** Whether all its claims are old versions. */
  is_old_version?: Flag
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
  utc_offset: number | null
  valid_from: number
  valid_until: number | null
  recorded_at: number
  claim_count: number
  ref: string | null
  anchors: string | null
  form_type: Form['type'] | null
  form: string | null
  tags: string
  metadata: string
  text: string
}

export interface CitationRow extends Tenanted {
  citing: string
  cited: string
  inferred: 0 | 1
  /** When an owner cut this inferred citation. */
  cut_at: number | null
}

export interface SightingRow extends Tenanted {
  memory: string
  /** The number of its revalidation, or 0 if it was made with the memory. */
  mark: number
  position: number
  anchor: string
  repository: string
  path: string
  file_digest: string | null
  content_digest: string | null
  code_digest: string | null
  type: 'mention' | 'area' | null
  commit_id: string | null
}

export interface ClaimRow extends Tenanted {
  seq: number
  memory: string
  fact: string
  topic: string
  depth: number
  op: Op
  origin: Origin
  valid_from: number
  valid_until: number | null
  recorded_at: number
  commit_number: number | null
  priority: number
  held: Flag
  private: Flag
  erased: Flag
  subject: string
  key: string
  conditions: string
  value: string | null
  /** Set on an old version: the memory whose claim superseded this one. */
  followed_by?: string | null
}

export interface MarkRow extends Tenanted {
  seq: number
  type: Mark['type']
  memory: string
  other: string | null
  shelf: number
  slot: number
  actor: string | null
  origin: Origin
  recorded_at: number
  valid_from: number | null
  hides_from: number | null
  reason: Hold | Clash | null
  expires_at: number | null
  lifted_at: number | null
  outcome: Lifting['outcome'] | null
  lifted_by: string | null
  moot_by: number | null
  partial: Flag
}

export interface DefinitionRow extends Tenanted, ScopeColumns {
  id: string
  seq: number
  key: string
  recorded_at: number
  rules: string
}

export interface RejectionRow extends Tenanted {
  digest: string
  memory: string
}

export interface RuleRow extends Tenanted {
  id: string
  revision: number
  body: string
}

export interface WriterRow extends Tenanted {
  scope_user: string
  actor: string
  id: string
  seq: number
  status: TrustStatus
  first_seen: number
  writes: number
  burst: string
}

export interface OutcomeRow extends Tenanted {
  writer: string
  seq: number
  type: OutcomeType
  memory: string | null
  relayed: Flag
  writes: number
  recorded_at: number
}

export interface PostingsRow extends Tenanted {
  shelf: number
  block: number
  term: string
  list: Uint8Array
}

export interface PendingPostingRow extends Tenanted {
  shelf: number
  slot: number
  /** For each term, a line break, the term, a space and its frequency. */
  terms: string
}

export interface DocValuePageRow extends Tenanted {
  shelf: number
  deck: number
  cards: Uint8Array
}

export interface SpaceRow extends Tenanted {
  id: number
  /** The embedder's name, and the length of its vectors. */
  version: string
  /** The number of the last memory that was embedded. */
  through: number
  /** The embedder's vectors of some fixed texts. Null in a space of format 1, until it next embeds. */
  calibration: Uint8Array | null
}

export interface VectorRow extends Tenanted {
  shelf: number
  slot: number
  space: number
  passage: number
  embedding: Uint8Array
}

export interface SketchRow extends Tenanted {
  space: number
  shelf: number
  block: number
  bits: Uint8Array
}

export interface ExtractionRow extends Tenanted {
  memory: string
  commit_number: number
  extractor: string
  admit: Admit
  state: ExtractionState
  failures: number
  fault: string | null
  dropped: number
  leased_until: number
  loose_on: number | null
}

export interface SpendingRow extends Tenanted {
  day: number
  calls: number
  tokens: number
}

export interface TombstoneRow extends Tenanted, ScopeColumns {
  id: string
  private: Flag
  erased_at: number
  digest: string | null
  turn_thread: string | null
  turn_seq: number | null
  turn_words: string | null
}

export interface ErasedScopeRow extends Tenanted, ScopeColumns {
  erasure: string
  erased_at: number
}

export interface IdempotencyRow extends Tenanted {
  key: string
  memory: string
  input: string | null
  result: string
}

export interface ReplyRow extends Tenanted {
  key: string
  sealed: string
  recorded_at: number
}

export interface TokenRow extends Tenanted {
  id: string
  seq: number
  digest: string
  sealed: string | null
  ended: TokenEnd | null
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
  clock_readings: ClockReadingRow
  shelves: ShelfRow
  memories: MemoryRow
  citations: CitationRow
  sightings: SightingRow
  claims: ClaimRow
  marks: MarkRow
  definitions: DefinitionRow
  rejections: RejectionRow
  rules: RuleRow
  writers: WriterRow
  outcomes: OutcomeRow
  postings: PostingsRow
  fresh_entries: PendingPostingRow
  decks: DocValuePageRow
  vectors: VectorRow
  sketches: SketchRow
  spaces: SpaceRow
  extractions: ExtractionRow
  spending: SpendingRow
  tombstones: TombstoneRow
  erased_scopes: ErasedScopeRow
  idempotency: IdempotencyRow
  replies: ReplyRow
  tokens: TokenRow
  outbox: OutboxRow
}

export const MEMORY_TABLES: Catalogue<MemorySchema> = {
  tenants: { key: [], holdsText: false },
  clock_readings: { key: ['recorded_at'], holdsText: false },
  shelves: { key: ['id'], holdsText: true },
  memories: { key: ['seq'], holdsText: true },
  citations: { key: ['citing', 'cited'], holdsText: true },
  sightings: { key: ['memory', 'mark', 'position'], holdsText: true },
  claims: { key: ['seq'], holdsText: true },
  marks: { key: ['seq'], holdsText: true },
  definitions: { key: ['id'], holdsText: true },
  rejections: { key: ['digest', 'memory'], holdsText: true },
  rules: { key: ['id'], holdsText: true },
  writers: { key: ['scope_user', 'actor'], holdsText: true },
  outcomes: { key: ['writer', 'seq'], holdsText: true },
  postings: { key: ['shelf', 'block', 'term'], holdsText: true },
  fresh_entries: { key: ['shelf', 'slot'], holdsText: true },
  decks: { key: ['shelf', 'deck'], holdsText: true },
  extractions: { key: ['memory'], holdsText: false },
  tombstones: { key: ['id'], holdsText: true },
  erased_scopes: {
    key: ['scope_user', 'scope_project', 'scope_agent', 'scope_session', 'erasure'],
    holdsText: false,
  },
  idempotency: { key: ['key'], holdsText: true },
  replies: { key: ['key'], holdsText: false },
  tokens: { key: ['id'], holdsText: true },
  outbox: { key: ['seq'], holdsText: true },
  vectors: { key: ['shelf', 'slot', 'space', 'passage'], holdsText: true, isDerived: true },
  sketches: { key: ['space', 'shelf', 'block'], holdsText: true, isDerived: true },
  spaces: { key: ['version'], holdsText: false, isDerived: true },
  spending: { key: ['day'], holdsText: false, isDerived: true },
}

export function flag(value: boolean): Flag {
  return value ? 1 : 0
}
