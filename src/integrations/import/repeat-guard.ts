import { hash } from 'node:crypto'
import QuickLRU from 'quick-lru'
import { configure } from 'safe-stable-stringify'
import { LIMITS } from '../../model/limits.ts'
import type { SourceEntry } from '../formats/source.ts'

/** Records that are alike in every field, and further apart than this, are taken for one. */
const REMEMBERED = 50_000

/** No valid input is deeper, and an invalid one may be deep enough to overflow the stack. */
export const stringify = configure({ maximumDepth: LIMITS.valueDepth + 4 })

const digestOf = (value: object): string => hash('sha256', stringify(value) ?? '', 'base64url')

/**
 * Makes a function that gives an entry its idempotency key. The store sees no duplicate in a turn,
 * or in a memory that no longer stands, so without one a second import would store those again.
 *
 * A key comes from the entry alone, and not from the file's name or the flags. An entry with no id
 * is known by its content, and by how often that has come before.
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
