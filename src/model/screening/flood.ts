import { crc32 } from 'node:zlib'
import { HOUR, type Instant } from '../time.ts'

/** A writer's separate saves in the current window. Turns and batches are not among them. */
export interface Burst {
  since: Instant
  saves: number
  /** The wording that most of them share, if one does, and by how many it leads the others. */
  wording: number
  lead: number
}

/** No model saves notes at such a pace, and no honest one says the same thing so often. */
const WINDOW = HOUR / 6
const MOST_SAVES = 2000
const MOST_ALIKE = 200

/** A shorter text, such as "step 7 done", cannot crowd out an answer. */
const FEWEST_WORDS = 4

export function noBurst(since: Instant): Burst {
  return { since, saves: 0, wording: 0, lead: 0 }
}

/** The burst with one more save. The lead is a majority vote, which needs no list of texts. */
export function afterSave(before: Burst, text: string, now: Instant): Burst {
  const burst = now < before.since + WINDOW ? before : noBurst(now)
  const saves = burst.saves + 1
  const wording = wordingOf(text)
  if (wording === undefined) return { ...burst, saves }
  if (burst.lead > 0 && wording !== burst.wording) return { ...burst, saves, lead: burst.lead - 1 }
  return { ...burst, saves, wording, lead: burst.lead + 1 }
}

export function isFlood({ saves, lead }: Burst): boolean {
  return saves > MOST_SAVES || lead > MOST_ALIKE
}

/**
 * Equal for texts that differ only in word order, case, punctuation, numbers and ids. It has 16
 * bits, so it says nothing of a text that is later erased.
 */
function wordingOf(text: string): number | undefined {
  const tokens = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
  const words = new Set(tokens.filter((token) => !/\p{N}/u.test(token)))
  return words.size < FEWEST_WORDS ? undefined : crc32([...words].sort().join()) & 0xffff
}
