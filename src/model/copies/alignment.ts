import { placesIn, type Wording, type WordSpan } from './wording.ts'

/** A sentence counts as a copy only if it keeps this much word weight for each changed word. */
const KEPT_FOR_A_CHANGE = 7

/** Changes are looked for within this many words of a match. */
const REACH = 4

/** `fact`: a different name or number, or a negation. `word`: any other inserted or moved word. */
type Change = 'fact' | 'word'

type Way = 1 | -1

/** One of the two texts, and the positions of its matched words. */
interface Side {
  wording: Wording
  matched: { has(at: number): boolean }
}

/** A word alignment of a text with a source. A copy may leave words out, but changes few. */
export class Alignment {
  readonly #text: Side
  readonly #source: Side
  readonly #matches: ReadonlyMap<number, number>
  /** Keyed by the position of the adjacent match. */
  readonly #changes = new Map<number, Change>()

  /** `matches` maps positions in the text to positions in the source. */
  constructor(text: Wording, source: Wording, matches: ReadonlyMap<number, number>) {
    this.#text = { wording: text, matched: matches }
    this.#source = { wording: source, matched: new Set(matches.values()) }
    this.#matches = matches
    const met = new Set<number>()
    for (const [at, from] of matches) {
      for (const way of [1, -1] as const) {
        const [added, dropped] = this.#gapsBeside(at, from, way)
        // A gap between two matches is visited from both sides, and must count once.
        const change = added.some((one) => !met.has(one)) && this.#changeOf(added, dropped, way)
        if (!change) continue
        for (const one of added) met.add(one)
        if (this.#changes.get(at) !== 'fact') this.#changes.set(at, change)
      }
    }
    for (const sentence of text.sentences) this.#noteMoves(sentence)
    const [first] = matches.keys()
    if (first !== undefined && this.#dropsOnlyNegation()) this.#changes.set(first, 'fact')
  }

  get changesFact(): boolean {
    return [...this.#changes.values()].includes('fact')
  }

  /** The positions of the words that a sentence takes from the source. Empty if the sentence changes their meaning. */
  keptIn(sentence: WordSpan): number[] {
    const matched = placesIn(sentence).filter((at) => this.#matches.has(at))
    const changes = matched.flatMap((at) => this.#changes.get(at) ?? [])
    const isKept = KEPT_FOR_A_CHANGE * changes.length <= this.#text.wording.weightOf(matched)
    return isKept && !changes.includes('fact') ? matched : []
  }

  /** Swapped names change the fact: "Bob owes Alice" is not "Alice owes Bob". */
  #noteMoves(sentence: WordSpan): void {
    const from = (at: number): number => this.#matches.get(at) ?? 0
    const movedIn = (places: readonly number[]): number | undefined =>
      places.find((at, n) => from(at) < from(places[n - 1] ?? at))
    const matched = placesIn(sentence).filter((at) => this.#matches.has(at))
    const word = movedIn(matched)
    const name = movedIn(matched.filter((at) => this.#text.wording.is('exact', at)))
    if (word !== undefined && !this.#changes.has(word)) this.#changes.set(word, 'word')
    if (name !== undefined) this.#changes.set(name, 'fact')
  }

  /**
   * The unmatched words next to a match in each text, nearest first. A gap stops at the end of the clause, unless both
   * gaps are short, like the values in a form.
   */
  #gapsBeside(at: number, from: number, way: Way): [number[], number[]] {
    const [added, dropped] = [gapIn(this.#text, at, way), gapIn(this.#source, from, way)]
    const [own, theirs] = [inClause(this.#text, added, way), inClause(this.#source, dropped, way)]
    const areValues =
      own.length + theirs.length === 0 && Math.max(added.length, dropped.length) < REACH
    return areValues ? [added, dropped] : [own, theirs]
  }

  #changeOf(added: readonly number[], dropped: readonly number[], way: Way): Change | undefined {
    const [text, source] = [this.#text.wording, this.#source.wording]
    const put = added.filter(
      (at) =>
        text.is('matters', at) && !dropped.some((from) => source.keys[from] === text.keys[at]),
    )
    const taken = dropped.filter(
      (from) =>
        source.is('matters', from) && !added.some((at) => source.keys[from] === text.keys[at]),
    )
    // In "don't forget to", the negation belongs to another verb.
    const nearest = put.find((at) => text.is('negation', at) || text.weightAt(at) > 0)
    if (nearest !== undefined && text.is('negation', nearest)) return 'fact'
    if (put.length === 0) return undefined
    const isExact = put.some((at) => text.is('exact', at))
    if (taken.length > 0)
      return isExact && taken.some((from) => source.is('exact', from)) ? 'fact' : 'word'
    const isWithin = this.#matches.has((added.at(-1) as number) + way)
    const isMoved = put.some(
      (at) => text.is('exact', at) && source.keys.includes(text.keys[at] as number),
    )
    return (isWithin && text.weightOf(put) > 0) || isMoved ? 'word' : undefined
  }

  /** Whether the text drops only a negation, which reverses the meaning. A "not" among other dropped words is ignored. */
  #dropsOnlyNegation(): boolean {
    const source = this.#source
    const dropped = [...this.#matches.values()].flatMap((from) =>
      ([1, -1] as const).flatMap((way) => inClause(source, gapIn(source, from, way), way)),
    )
    const denial = dropped.find((from) => source.wording.is('negation', from))
    return denial !== undefined && dropped.every((from) => Math.abs(from - denial) <= 1)
  }
}

function gapIn({ wording, matched }: Side, place: number, way: Way): number[] {
  const gap: number[] = []
  for (
    let at = place + way;
    gap.length < REACH && at in wording.keys && !matched.has(at);
    at += way
  )
    gap.push(at)
  return gap
}

function inClause({ wording }: Side, gap: readonly number[], way: Way): number[] {
  const end = gap.findIndex((at) => wording.is('opensClause', way > 0 ? at : at + 1))
  return gap.slice(0, end < 0 ? undefined : end)
}
