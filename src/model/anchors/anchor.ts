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

/** A digest of the anchored code, taken when the memory was saved or revalidated. */
export interface Sighting {
  /** As the memory names it. */
  anchor: string
  repository: string
  /** Where the file was then, from the repository's root. */
  path: string
  /** A `mention` is a path in the memory's text, and never makes it stale. An `area` is a folder or a glob. */
  type?: 'mention' | 'area' | undefined
  /**
   * The digests of the file and of the anchored text. Each is absent if the file or the symbol was missing. For an
   * area, `content` is the path of one of its files.
   */
  file?: string | undefined
  content?: string | undefined
  /** The digest of the anchored text without its comments and layout. */
  code?: string | undefined
  /** The commit that was checked out, from which git can detect renames. */
  commit?: string | undefined
}

/** The anchors of a memory. An anchor that was given without a checkout has no sighting. */
export interface Anchoring {
  names: string[]
  sightings: Sighting[]
}

/** How the anchored code differs from every recorded sighting. */
export const drift = z.object({
  anchor: z.string(),
  change: z.enum(['changed', 'missing']),
  /** The file's path now, if it was renamed. */
  movedTo: z.string().optional(),
  /** The commit that was checked out when the memory was last saved or revalidated. */
  since: z.string().optional(),
  /** Only in `why` and in lists of stale memories: the latest commits that changed the code, newest first. */
  commits: z.array(z.object({ id: z.string(), subject: z.string() })).optional(),
  /** Set along with `commits`: the first few changed lines, each prefixed with `-` or `+`. */
  lines: z.array(z.string()).optional(),
})
export type Drift = z.output<typeof drift>

export function driftInWords({ anchor, change, movedTo }: Drift): string {
  const moved = movedTo === undefined ? '' : `, now in ${JSON.stringify(movedTo)},`
  return `${JSON.stringify(anchor)}${moved} ${change === 'changed' ? 'has changed' : 'is gone'}`
}

/** The commits and the changed lines, one per line. This is untrusted text. */
export function editsInWords({ commits, lines = [] }: Drift): string[] {
  const named = commits?.map(({ id, subject }) => `commit ${id.slice(0, 10)}: ${subject}`)
  return [...(named?.length === 0 ? ['not committed yet'] : (named ?? [])), ...lines]
}
