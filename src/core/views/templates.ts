import { groupBy } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Memory } from '../../model/memory/memory.ts'
import { depthOf, scopeKey } from '../../model/scope.ts'
import { stands } from '../../model/standing/standing.ts'
import type { Instant } from '../../model/time.ts'
import { type Template, template } from '../../model/views/template.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { clearanceOf } from '../lookup/lookup.ts'
import { formedPage } from '../read/formed.ts'

/** A page's templates in one scope. */
export interface Versions {
  /** Newest first. */
  all: Memory[]
  /** The version in force, unless the page has been removed. */
  current: Memory | undefined
}

const NONE: Versions = { all: [], current: undefined }

/** The page's versions in each visible scope that has it, narrowest scope first. */
async function versionsByScope(
  call: Call,
  tables: Tables,
  name: string,
  knownAt: Instant,
): Promise<Versions[]> {
  const clearance = clearanceOf(call, { includePrivate: false })
  const request = { form: 'template', name, clearance, knownAt, limit: LIMITS.pageItems } as const
  const { memories, assessment } = await formedPage(call, tables, request)
  return [...groupBy(memories, (memory) => scopeKey(memory.scope)).values()]
    .sort((a, b) => depthOf(b[0].scope) - depthOf(a[0].scope))
    .map((all) => ({ all, current: all.find((one) => stands(assessment.statusOf(one).standing)) }))
}

/** The versions that the caller reads: those of the narrowest scope with a version in force. */
export async function versionsOf(
  call: Call,
  tables: Tables,
  name: string,
  knownAt: Instant,
): Promise<Versions> {
  const found = await versionsByScope(call, tables, name, knownAt)
  return found.find(({ current }) => current) ?? found[0] ?? NONE
}

/** The versions that the caller changes: those of exactly its scope. */
export async function ownVersions(
  call: Call,
  tables: Tables,
  name: string,
  now: Instant,
): Promise<Versions> {
  const found = await versionsByScope(call, tables, name, now)
  return (
    found.find(({ all }) => scopeKey(all[0]?.scope ?? {}) === scopeKey(call.caller.scope)) ?? NONE
  )
}

export function templateIn({ id, text }: Memory): Template {
  try {
    return template.parse(JSON.parse(text))
  } catch {
    throw new AsknownError(
      'CORRUPT',
      `Memory ${id} was imported as a template, but is not a valid one. Erase it.`,
    )
  }
}

export function noPage(): AsknownError {
  return new AsknownError(
    'NOT_FOUND',
    'There is no such page in this scope. List the pages, or define it.',
  )
}
