import type { Naming, OwnField } from '../../model/memory/fields.ts'
import type { AddedTags, Form, Memory, Outline } from '../../model/memory/memory.ts'
import { buildScope, type ScopeField } from '../../model/scope.ts'
import { type ScopeColumns, toScope } from '../sql/scope-columns.ts'
import { parseStored } from '../sql/stored-json.ts'
import type { MemoryRow, ShelfRow } from './schema.ts'

/** A memory's location and text digest: all that is needed to erase it. */
export interface Filing {
  shelf: number
  slot: number
  /** A shelf of the writer's own scope, if the memory was written into a wider scope. */
  writtenFrom: number | undefined
  /** The keyed hash of its text, for duplicates and for refusing erased text. */
  digest: string
}

export interface StoredMemory {
  memory: Memory
  filing: Filing
  /** The salt of the audit log's commitment to this memory. */
  salt: string
}

type SnakeCase<Name extends string> = Name extends `${infer First}${infer Rest}`
  ? `${First extends Lowercase<First> ? First : `_${Lowercase<First>}`}${SnakeCase<Rest>}`
  : Name

/** A row with a column for each of these fields. Scope and privacy are those of its shelf. */
type RowOf<Field extends string> = MemoryRow &
  Record<SnakeCase<Exclude<Field, 'scope' | 'private'>>, unknown>

export function toMemoryRow(
  tenant: string,
  { memory, filing, salt }: StoredMemory,
): RowOf<OwnField> {
  return {
    tenant,
    seq: memory.seq,
    id: memory.id,
    shelf: filing.shelf,
    slot: filing.slot,
    written_from: filing.writtenFrom ?? null,
    digest: filing.digest,
    salt,
    kind: memory.kind,
    importance: memory.importance,
    confidence: memory.confidence ?? null,
    actor: memory.actor,
    origin: memory.origin,
    speaker: memory.speaker ?? null,
    thread: memory.thread ?? null,
    observed_at: memory.observedAt,
    utc_offset: memory.utcOffset ?? null,
    valid_from: memory.validFrom,
    valid_until: memory.validUntil ?? null,
    recorded_at: memory.recordedAt,
    claim_count: memory.claimCount,
    ref: memory.ref ?? null,
    anchors: memory.anchors.length > 0 ? JSON.stringify(memory.anchors) : null,
    form_type: memory.form?.type ?? null,
    form: memory.form ? JSON.stringify(memory.form) : null,
    tags: JSON.stringify(memory.tags),
    metadata: JSON.stringify(memory.metadata),
    text: memory.text,
  }
}

export function toFiling(
  row: Pick<MemoryRow, 'shelf' | 'slot' | 'written_from' | 'digest'>,
): Filing {
  const { shelf, slot, digest } = row
  return { shelf, slot, digest, writtenFrom: row.written_from ?? undefined }
}

/** The columns of `memories` that an outline takes. */
export const OUTLINE_COLUMNS = [
  'seq',
  'kind',
  'tags',
  'anchors',
  'actor',
  'origin',
  'valid_from',
  'valid_until',
  'recorded_at',
  'claim_count',
  'form',
] as const

/** What is read with a row from other tables: its readers, its writer's scope and its duplicates' tags. */
type Joined = ScopeColumns &
  Pick<ShelfRow, 'private'> &
  Record<`from_${ScopeField}` | 'added_tags', string | null>

export function toOutline(
  row: Pick<MemoryRow, 'id' | (typeof OUTLINE_COLUMNS)[number]> & Joined,
): Outline {
  return {
    id: row.id,
    seq: row.seq,
    kind: row.kind,
    tags: parseStored(row.tags),
    anchors: row.anchors === null ? [] : parseStored(row.anchors),
    actor: row.actor,
    origin: row.origin,
    scope: toScope(row),
    private: row.private === 1,
    validFrom: row.valid_from,
    ...(row.valid_until !== null && { validUntil: row.valid_until }),
    recordedAt: row.recorded_at,
    claimCount: row.claim_count,
    ...(row.form !== null && { form: parseStored<Form>(row.form) }),
    ...(row.from_user !== null && {
      writtenFrom: buildScope((field) => row[`from_${field}`] ?? ''),
    }),
    ...(row.added_tags !== null && { addedTags: parseStored<AddedTags[]>(`[${row.added_tags}]`) }),
  }
}

export function toStoredMemory(row: MemoryRow & Joined): StoredMemory {
  const rest = {
    text: row.text,
    importance: row.importance,
    ...(row.confidence !== null && { confidence: row.confidence }),
    metadata: parseStored<Memory['metadata']>(row.metadata),
    ...(row.speaker !== null && { speaker: row.speaker }),
    ...(row.thread !== null && { thread: row.thread }),
    ...(row.ref !== null && { ref: row.ref }),
    observedAt: row.observed_at,
    ...(row.utc_offset !== null && { utcOffset: row.utc_offset }),
  }
  const memory: Naming<Outline & typeof rest> = Object.assign(toOutline(row), rest)
  return { memory, filing: toFiling(row), salt: row.salt }
}

/** A memory with its shelf and slot, which are needed to mark it. */
export function withPlace({
  memory,
  filing,
}: StoredMemory): Memory & Pick<Filing, 'shelf' | 'slot'> {
  return { ...memory, shelf: filing.shelf, slot: filing.slot }
}
