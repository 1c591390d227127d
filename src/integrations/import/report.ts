import { unique } from '../../model/collections.ts'
import type { Scope } from '../../model/scope.ts'
import type { FormatName } from '../formats/format-names.ts'
import type { Problem } from '../formats/source.ts'

export interface ScopeReport {
  scope: Scope
  /** The source's label in that scope. */
  ref: string | undefined
  stored: number
  duplicates: number
}

export interface ImportReport {
  /** `several` for files of more than one format. */
  format: FormatName | 'export' | 'several'
  /** How many files were read, and the first hundred files in folders that were skipped for their type. */
  files: number
  skipped: string[]
  dryRun: boolean
  stored: number
  /** How many of the stored memories replace an earlier version. */
  replaced: number
  /** How many of the stored memories wait for review or seem to contradict another. */
  toReview: number
  /** How many memories of an export got the current time as their known time, because the store already had later records. */
  redated: number
  /** Already in the store. */
  duplicates: number
  /** No longer in the source. */
  withdrawn: number
  /** Missing from the source, but not withdrawn because part of the source failed to import. */
  spared: number
  /** Skipped, because their text was erased from this scope. */
  erased: number
  /** Forgotten, quarantined or not yet approved in the source. */
  leftOut: number
  /** Skipped, because they belong to another scope than the one that was asked for. */
  outOfScope: number
  relations: number
  /** Relations that could not be made, because a related memory is missing or no longer in effect. */
  looseRelations: number
  failed: number
  /** The first hundred that failed. */
  problems: (({ line: number } | { record: string }) & { message: string; file?: string })[]
  /** The kinds of secret that were taken out. */
  redacted: string[]
  scopes: ScopeReport[]
}

export const MOST_NAMED = 100

/** The position of a problem that makes the whole file unreadable. */
export const WHOLE_FILE = 'the file'

export function emptyReport(format: ImportReport['format'], dryRun: boolean): ImportReport {
  return {
    format,
    files: 1,
    skipped: [],
    dryRun,
    stored: 0,
    replaced: 0,
    toReview: 0,
    redated: 0,
    duplicates: 0,
    withdrawn: 0,
    spared: 0,
    erased: 0,
    leftOut: 0,
    outOfScope: 0,
    relations: 0,
    looseRelations: 0,
    failed: 0,
    problems: [],
    redacted: [],
    scopes: [],
  }
}

export function addProblem(
  report: ImportReport,
  { at, problem: message }: Problem,
  file?: string,
): void {
  if (++report.failed > MOST_NAMED) return
  const place = typeof at === 'number' ? { line: at } : { record: at }
  report.problems.push({ ...place, message, ...(file !== undefined && { file }) })
}

/** Merges two reports. */
export function joinReports(a: ImportReport, b: ImportReport): ImportReport {
  const sums = Object.entries(a).flatMap(([name, count]) =>
    typeof count === 'number' ? [[name, count + Number(b[name as keyof ImportReport])]] : [],
  )
  return {
    ...a,
    ...Object.fromEntries(sums),
    problems: [...a.problems, ...b.problems].slice(0, MOST_NAMED),
    redacted: unique([...a.redacted, ...b.redacted]).sort(),
    scopes: [...a.scopes, ...b.scopes],
  }
}
