import { unique } from '../collections.ts'
import { TOPIC_TRAITS, type Topic } from '../memory/topics.ts'
import { Analyser } from '../text/analysis.ts'
import { foldCase } from '../text/fold.ts'
import { isLight } from '../text/light-words.ts'
import type { Instant } from '../time.ts'
import { toIso } from '../time.ts'
import type { Line } from '../views/view.ts'
import { tellsOfChange } from './words.ts'

/** One thing that is known of a user: a statement, a fact, a note or a pinned memory. */
export interface Told {
  line: Line
  topic: Topic
  /** The probability that it is lasting, from 0 to 1. Infinity for a pinned memory. */
  lasting: number
  /** When it was said, and its order among things said at the same time. */
  at: Instant
  seq: number
  /** The ids of the turns that it was found in. */
  turns: string[]
}

/** At most this many later statements are shown with a statement that they may have changed. */
const MOST_LATER = 2

const FEWEST_SIGNS = 1.6

export function newestFirst(a: Told, b: Told): number {
  return b.at - a.at || b.seq - a.seq
}

/** A fact's line has no date of its own. */
export function datedLineOf({ line, at }: Told): Line {
  return { observedAt: toIso(at), ...line }
}

export function worthOf({ topic, lasting }: Told): number {
  return lasting ** 2 * TOPIC_TRAITS[topic].worth
}

/**
 * Everything known about a user: how much each entry matters, and which later entries may have changed it. That is
 * worked out at each read, so nothing is superseded on a guess.
 */
export class UserProfile {
  /** Most important first. A repeated statement appears once, with its latest date. */
  readonly ranked: readonly Told[]
  readonly #all: readonly Told[]
  readonly #analyser = new Analyser()
  readonly #traits = new Map<Told, { words: string[]; isChange: boolean }>()

  constructor(all: readonly Told[]) {
    const said = new Set<string>()
    const isFirst = ({ line, lasting }: Told): boolean => {
      const text = foldCase(line.text).replace(/[^\p{L}\p{N}]/gu, '')
      const isRepeat = said.has(text) && lasting < Infinity
      said.add(text)
      return !isRepeat
    }
    this.#all = all
    this.ranked = all
      .toSorted(newestFirst)
      .filter(isFirst)
      .sort((a, b) => worthOf(b) - worthOf(a) || 0)
  }

  /** The entries that cite one of these memories, or were extracted from one. */
  from(ids: readonly string[]): Told[] {
    return this.#all.filter(({ line, turns }) =>
      [...line.cites, ...turns].some((id) => ids.includes(id)),
    )
  }

  /** The entries that may have changed `told`, directly or transitively, newest first. */
  laterThan(told: Told): Told[] {
    const found = new Set([told])
    for (const one of found) for (const later of this.#rightAfter(one)) found.add(later)
    return [...found].slice(1).sort(newestFirst)
  }

  /** As many of `wanted` as fit the budget. An entry is included only together with all that may have changed it. */
  choose(
    wanted: readonly Told[],
    budget: number,
    costOf: (all: readonly Told[]) => number,
  ): Told[] {
    let chosen: Told[] = []
    const fits = (all: readonly Told[]): boolean => costOf(all) <= budget
    for (const one of wanted) {
      if (chosen.includes(one) || !fits([...chosen, one])) continue
      const more = unique([...chosen, one, ...this.laterThan(one)])
      if (fits(more)) chosen = more
    }
    return chosen.sort(newestFirst)
  }

  #rightAfter(told: Told): Told[] {
    if (told.lasting === Infinity) return []
    return this.ranked
      .filter((later) => newestFirst(later, told) < 0 && !(later.line.fact && told.line.fact))
      .filter(
        ({ turns, line }) =>
          line.text !== told.line.text && !turns.some((id) => told.turns.includes(id)),
      )
      .map((later) => ({ later, signs: this.#signsOfChange(told, later) }))
      .filter(({ signs }) => signs >= FEWEST_SIGNS)
      .sort((a, b) => b.signs - a.signs || newestFirst(a.later, b.later))
      .slice(0, MOST_LATER)
      .map(({ later }) => later)
  }

  /**
   * Scores the evidence that `later` changes `earlier`. The same topic is 1 point, or 2 if the topic is single-valued.
   * A word such as "now" and a shared word are 1 each. The sum is weighted by the probability that `later` is lasting.
   */
  #signsOfChange(earlier: Told, later: Told): number {
    if (earlier.line.dissent?.includes(later.line.id)) return Infinity
    const [old, { words, isChange }] = [this.#traitsOf(earlier), this.#traitsOf(later)]
    const ofTopic = earlier.topic === later.topic ? (TOPIC_TRAITS[later.topic].isSingle ? 2 : 1) : 0
    const signs =
      ofTopic + Number(isChange) + Number(words.some((word) => old.words.includes(word)))
    // A fact reads as certain, so weak evidence is enough to show the later statement with it.
    return signs * (earlier.line.fact ? 1 : Math.min(later.lasting, 1))
  }

  #traitsOf(told: Told): { words: string[]; isChange: boolean } {
    const { text } = told.line
    const traits = this.#traits.get(told) ?? {
      words: this.#analyser.keywords(text).filter((word) => !isLight(word)),
      isChange: tellsOfChange(text),
    }
    this.#traits.set(told, traits)
    return traits
  }
}
