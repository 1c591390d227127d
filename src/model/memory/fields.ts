import type { Memory } from './memory.ts'

/**
 * Every field of a memory, by who supplies it. A new field fails to compile here, and then wherever a memory is
 * created, stored, read, moved, exported, imported or hashed, until each place handles it.
 */
const GIVEN_BY = {
  text: 'writer',
  kind: 'writer',
  importance: 'writer',
  confidence: 'writer',
  tags: 'writer',
  metadata: 'writer',
  speaker: 'writer',
  thread: 'writer',
  ref: 'writer',
  utcOffset: 'writer',
  // The writer may request these, but the write operation decides.
  private: 'write',
  origin: 'write',
  scope: 'write',
  anchors: 'write',
  observedAt: 'write',
  validFrom: 'write',
  validUntil: 'write',
  id: 'write',
  actor: 'write',
  recordedAt: 'write',
  form: 'write',
  writtenFrom: 'write',
  // These are derived from other rows, so they differ from store to store.
  seq: 'store',
  claimCount: 'store',
  addedTags: 'store',
} as const satisfies Record<keyof Memory, 'writer' | 'write' | 'store'>

type GivenBy<Giver> = {
  [Name in keyof Memory]-?: (typeof GIVEN_BY)[Name] extends Giver ? Name : never
}[keyof Memory]

/** The fields that are stored as the writer gives them. */
export type StatedField = GivenBy<'writer'>

/** The fields that a copy in another store must have. */
export type OwnField = GivenBy<'writer' | 'write'>

/** Like `Pick`, but an optional field must still be given, even if as undefined. */
export type Every<Name extends keyof Memory> = { [Field in Name & string]: Memory[Field] }

/** A memory as it is about to be stored. */
export type NewMemory = Every<Exclude<keyof Memory, 'addedTags'>>

/** Picks the stated fields from a draft, a record or a memory. */
export function statedIn(from: Pick<Memory, StatedField>): Every<StatedField> {
  const { text, kind, importance, confidence, tags, metadata, speaker, thread, ref, utcOffset } =
    from
  return { text, kind, importance, confidence, tags, metadata, speaker, thread, ref, utcOffset }
}

/** A compile-time check: `Read` if it has every field of a memory, including optional fields, and otherwise `never`. */
export type Naming<Read> = keyof Memory extends keyof Read ? Read : never
