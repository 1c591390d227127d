import { crc32 } from 'node:zlib'
import { HOUR, type Instant } from '../time.ts'

/** A writer's separate saves in the current window. Turns and batches are not among them. */
export interface Burst {
  since: Instant
  saves: number
  /** The wording that most of them share, if one does, and by how many it leads the others. */
  wording: number
  lead: number
  /** How many of them were a flood. */
  flooded: number
}

/** No model saves notes at such a pace, and no honest one says the same thing so often. */
const WINDOW = HOUR / 6
const MOST_SAVES = 2000
const MOST_ALIKE = 200

/** A shorter text, such as "step 7 done", cannot crowd out an answer. */
const FEWEST_WORDS = 4

export function noBurst(since: Instant): Burst {
  return { since, saves: 0, wording: 0, lead: 0, flooded: 0 }
}

/** The burst with one more save, and whether that is part of a flood. */
export function afterSave(before: Burst, text: string, now: Instant): [Burst, boolean] {
  const burst = Math.abs(now - before.since) < WINDOW ? before : noBurst(now)
  const wording = wordingOf(text)
  const next = { ...burst, ...vote(burst, wording), saves: burst.saves + 1 }
  const isFlood = next.saves > MOST_SAVES || (wording === next.wording && next.lead > MOST_ALIKE)
  return [{ ...next, flooded: burst.flooded + Number(isFlood) }, isFlood]
}

/** A majority vote, which needs no list of the texts. */
function vote({ wording, lead }: Burst, cast: number | undefined): Pick<Burst, 'wording' | 'lead'> {
  if (cast === undefined) return { wording, lead }
  return lead === 0 || cast === wording
    ? { wording: cast, lead: lead + 1 }
    : { wording, lead: lead - 1 }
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
