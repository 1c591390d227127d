import * as z from 'zod'
import { LIMITS } from '../limits.ts'
import { filled, listOf, prose } from '../validation.ts'

export const anchor = filled(prose(LIMITS.anchorBytes)).refine(
  (name) => !/\p{Cc}/u.test(name),
  'must be a path, or path#symbol, with no control character',
)

export const anchors = listOf(anchor, LIMITS.anchors)

export interface AnchorTarget {
  path: string
  symbol?: string | undefined
}

/** A `#` may also be part of a folder's name, and a second one starts a private member. */
export function targetOf(name: string): AnchorTarget {
  const [, path, symbol] = /^(.*?[^/\\])#([^/\\]+)$/.exec(name) ?? []
  return path ? { path, symbol } : { path: name }
}

/** `file:42`, `file:42-50`, `file:42:7` and `file#L42` name a line. */
export function lineIn(name: string): { path: string; line: number } | undefined {
  const [, path, line] = /^(.+?)(?::|#L)(\d+)(?:[:-]L?\d+)?$/.exec(name) ?? []
  return path ? { path, line: Number(line) } : undefined
}

export function nameOf({ path, symbol }: AnchorTarget): string {
  return symbol === undefined ? path : `${path}#${symbol}`
}

/** What an anchor pointed at, at a time when the memory was vouched for. */
export interface Sighting {
  /** As the memory names it. */
  anchor: string
  repository: string
  /** Where the file was then, from the repository's root. */
  path: string
  /** A `mention` is a path in the memory's text, and never makes it stale. An `area` is a folder or a glob. */
  type?: 'mention' | 'area' | undefined
  /** The digests of the file and of the anchored text. Each is absent if that was. An area's `content` is the path of one of its files. */
  file?: string | undefined
  content?: string | undefined
  /** The digest of the anchored text without its comments and layout. */
  code?: string | undefined
  /** What was checked out, from which git can tell renames. */
  commit?: string | undefined
}

/** The anchors of a memory. Those that were given with no checkout have no sighting. */
export interface Anchoring {
  names: string[]
  sightings: Sighting[]
}

/** How an anchor differs from all that was vouched for. */
export const drift = z.object({
  anchor: z.string(),
  change: z.enum(['changed', 'missing']),
  /** The file's path now, if it was renamed. */
  movedTo: z.string().optional(),
  /** The commit that was checked out when it was last vouched for. */
  since: z.string().optional(),
  /** In `why` and in a list of the stale: the latest commits that changed it, newest first. */
  commits: z.array(z.object({ id: z.string(), subject: z.string() })).optional(),
  /** There too: the first of the changed lines, each after `-` or `+`. */
  lines: z.array(z.string()).optional(),
})
export type Drift = z.output<typeof drift>

export function driftInWords({ anchor, change, movedTo }: Drift): string {
  const moved = movedTo === undefined ? '' : `, now in ${JSON.stringify(movedTo)},`
  return `${JSON.stringify(anchor)}${moved} ${change === 'changed' ? 'has changed' : 'is gone'}`
}

/** The commits and the changed lines, a line each. They are others' text. */
export function editsInWords({ commits, lines = [] }: Drift): string[] {
  const named = commits?.map(({ id, subject }) => `commit ${id.slice(0, 10)}: ${subject}`)
  return [...(named?.length === 0 ? ['not committed yet'] : (named ?? [])), ...lines]
}
