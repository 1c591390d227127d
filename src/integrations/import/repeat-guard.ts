import { hash } from 'node:crypto'
import QuickLRU from 'quick-lru'
import { configure } from 'safe-stable-stringify'
import { LIMITS } from '../../model/limits.ts'
import type { SourceEntry } from '../formats/source.ts'

/** Identical records that are further apart than this many records are treated as one. */
const REMEMBERED = 50_000

/** No valid input is deeper, and an invalid one may be deep enough to overflow the stack. */
export const stringify = configure({ maximumDepth: LIMITS.valueDepth + 4 })

const digestOf = (value: object): string => hash('sha256', stringify(value) ?? '', 'base64url')

/**
 * Returns a function that computes an entry's idempotency key. The store does not deduplicate turns,
 * or memories that are no longer in effect, so without a key a second import would store them again.
 *
 * A key depends only on the entry, not on the file's name or the flags. An entry with no id is
 * identified by its content and by how many identical entries came before it.
 */
export function repeatGuard(): (entry: SourceEntry, after?: string) => string {
  const seen = new QuickLRU<string, number>({ maxSize: REMEMBERED })
  return ({ id, input }, after) => {
    if (id !== undefined) return `import:${digestOf([id, input.text, input.validUntil, after])}`
    const content = digestOf([input, after])
    const occurrence = (seen.get(content) ?? 0) + 1
    seen.set(content, occurrence)
    return `import:${content}:${occurrence}`
  }
}
