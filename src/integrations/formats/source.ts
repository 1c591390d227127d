import { isRefusal } from '../../model/errors.ts'
import type { RelationType } from '../../model/marks/relation.ts'
import type { LocalScope } from '../../model/scope.ts'
import type { SourceFile } from './source-file.ts'

/** A line's number, or in a file that has no lines to go by, a record's name. */
export type Position = number | string

/** The fields of a `MemoryInput`, not yet checked. */
export type UncheckedInput = Record<string, unknown>

/** Where a source says that a record belongs. A format with no scopes sets neither field. */
export interface Home {
  scope?: LocalScope
  /** The working directory in which it was said. */
  folder?: string
}

/** One would-be memory. */
export interface SourceEntry extends Home {
  at: Position
  input: UncheckedInput
  /** What the source calls it, which continues its `ref`. */
  id?: string
  /** Its source says that it no longer holds, and not since when. */
  hasEnded?: boolean
}

/** A relation, by the ids of two entries that have come before it. */
export interface Relationship {
  from: string
  type: RelationType
  to: string
}

export interface Problem {
  at: Position
  problem: string
}

/** A record that its source no longer gives out, such as a forgotten one. */
interface LeftOut extends Home {
  at: Position
  leftOut: true
}

/** Another file that belongs to this one, by its path from this one's folder. */
interface Include {
  at: Position
  include: string
}

export type SourceRecord =
  SourceEntry | Problem | LeftOut | Include | { relationship: Relationship }

export type Reader = (file: SourceFile) => AsyncIterable<SourceRecord>

export type Located<T> = { at: Position; value: T } | Problem

/** The records that each value makes. A value that is refused is named, and the others go on. */
export async function* recordsOf<T>(
  values: AsyncIterable<Located<T>> | Iterable<Located<T>>,
  read: (value: T, at: Position) => AsyncIterable<SourceRecord> | Iterable<SourceRecord>,
): AsyncGenerator<SourceRecord> {
  for await (const located of values) {
    try {
      yield* 'problem' in located ? [located] : read(located.value, located.at)
    } catch (error) {
      if (!isRefusal(error)) throw error
      yield { at: located.at, problem: error.message }
    }
  }
}
