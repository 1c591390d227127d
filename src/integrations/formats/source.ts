import { isRefusal } from '../../model/errors.ts'
import type { RelationType } from '../../model/marks/relation.ts'
import type { LocalScope } from '../../model/scope.ts'
import type { SourceFile } from './source-file.ts'

/** A line number or, in a format without lines, a record's name. */
export type Position = number | string

/** The fields of a `MemoryInput`, not yet checked. */
export type UncheckedInput = Record<string, unknown>

/** Where a source says that a record belongs. A format with no scopes sets neither field. */
export interface Home {
  scope?: LocalScope
  /** The working directory in which it was said. */
  folder?: string
}

/** A candidate memory. */
export interface SourceEntry extends Home {
  at: Position
  input: UncheckedInput
  /** The source's id for the entry. It is appended to the `ref`, as `label#id`. */
  id?: string
  /** The source says that the entry is no longer true, but gives no end date. */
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

/** A record that its source no longer serves, such as a forgotten memory. */
interface LeftOut extends Home {
  at: Position
  leftOut: true
}

/** A file that this file includes, by its relative path. */
interface Include {
  at: Position
  include: string
}

export type SourceRecord =
  SourceEntry | Problem | LeftOut | Include | { relationship: Relationship }

export type Reader = (file: SourceFile) => AsyncIterable<SourceRecord>

export type Located<T> = { at: Position; value: T } | Problem

/** Converts each value to records. An invalid value yields a problem, and reading continues. */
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
