import { crc32 } from 'node:zlib'
import { HOUR, type Instant } from '../time.ts'

/** A writer's individual saves in the current window. Turns and batches are not counted. */
export interface Burst {
  since: Instant
  saves: number
  /** The hash of the majority wording, if there is one, and its lead in the vote. */
  wording: number
  lead: number
  /** How many of the saves were flagged as a flood. */
  flooded: number
}

/** No model saves notes this fast, and no honest writer repeats itself this often. */
const WINDOW = HOUR / 6
const MOST_SAVES = 2000
const MOST_ALIKE = 200

/** A shorter text, such as "step 7 done", cannot crowd out an answer. */
const FEWEST_WORDS = 4

export function noBurst(since: Instant): Burst {
  return { since, saves: 0, wording: 0, lead: 0, flooded: 0 }
}

/** Adds a save to the burst, and says whether that save is part of a flood. */
export function afterSave(before: Burst, text: string, now: Instant): [Burst, boolean] {
  const burst = Math.abs(now - before.since) < WINDOW ? before : noBurst(now)
  const wording = wordingOf(text)
  const next = { ...burst, ...vote(burst, wording), saves: burst.saves + 1 }
  const isFlood = next.saves > MOST_SAVES || (wording === next.wording && next.lead > MOST_ALIKE)
  return [{ ...next, flooded: burst.flooded + Number(isFlood) }, isFlood]
}

/** One step of the Boyer-Moore majority vote, which needs no list of the texts. */
function vote({ wording, lead }: Burst, cast: number | undefined): Pick<Burst, 'wording' | 'lead'> {
  if (cast === undefined) return { wording, lead }
  return lead === 0 || cast === wording
    ? { wording: cast, lead: lead + 1 }
    : { wording, lead: lead - 1 }
}

/**
 * A hash that ignores word order, case, punctuation, numbers and ids. It has only 16 bits, so it reveals nothing about
 * a text that is later erased.
 */
function wordingOf(text: string): number | undefined {
  const tokens = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
  const words = new Set(tokens.filter((token) => !/\p{N}/u.test(token)))
  return words.size < FEWEST_WORDS ? undefined : crc32([...words].sort().join()) & 0xffff
}
