import { type Match, runThrough } from './runs.ts'
import { placesIn, type Wording } from './wording.ts'

/** This many consecutive equal symbols start a search. */
const SEED = 3

/** Two symbols match by chance 1 time in 64, so a run may skip only two words of the source, or add one. */
const STEPS: readonly Match[] = [
  [1, 1],
  [1, 2],
  [1, 3],
  [2, 1],
]

/** The evidence of a match in bits, by how many source words were skipped before it. After an added word it is 0. */
const BITS = [5.7, 3, 0]

/** A run is not chance if its evidence exceeds log2 of the fingerprints' total length by this many bits. */
const MARGIN_BITS = 14

/** The runs must cover this share of the text, or of a part that weighs as much as a statement. */
const MOST_OF = 0.7
const WEIGHTS = { least: 2, statement: 4, unmistakable: 9 }

/** The texts that repeat part of a source that is known only by its fingerprint. */
export function repeatingAny(
  texts: readonly Wording[],
  fingerprints: readonly string[],
): Set<Wording> {
  const found = new Set<Wording>()
  if (fingerprints.length === 0) return found
  const seeds = seedsOf(texts)
  const needed = MARGIN_BITS + Math.log2(fingerprints.reduce((sum, { length }) => sum + length, 0))
  for (const fingerprint of fingerprints) {
    const runs = new Map<Wording, Set<number>>()
    for (let from = 0; from + SEED <= fingerprint.length; from++) {
      for (const { text, at } of seeds.get(seedAt(fingerprint, from)) ?? []) {
        const matched = runs.get(text) ?? new Set()
        if (found.has(text) || matched.has(at)) continue
        const run = runThrough(text.fingerprint, fingerprint, [at, from], STEPS)
        if (bitsOf(run) < needed) continue
        const places = run.map(([place]) => place)
        for (const place of places) matched.add(place)
        runs.set(text, matched)
        if (text.weightOf(places) >= WEIGHTS.unmistakable) found.add(text)
      }
    }
    for (const [text, matched] of runs) if (isMostly(text, matched)) found.add(text)
  }
  return found
}

function seedAt(fingerprint: string, at: number): number {
  let seed = 0
  for (let next = at; next < at + SEED; next++) seed = (seed << 7) | fingerprint.charCodeAt(next)
  return seed
}

/** Bounds the work on texts that repeat themselves. */
const MOST_PLACES = 4

function seedsOf(texts: readonly Wording[]): Map<number, { text: Wording; at: number }[]> {
  const seeds = new Map<number, { text: Wording; at: number }[]>()
  for (const text of texts) {
    for (let at = 0; at + SEED <= text.fingerprint.length; at++) {
      const seed = seedAt(text.fingerprint, at)
      const places = seeds.get(seed) ?? []
      if (places.at(-MOST_PLACES)?.text !== text) places.push({ text, at })
      seeds.set(seed, places)
    }
  }
  return seeds
}

function bitsOf(run: readonly Match[]): number {
  return run.reduce((bits, [at, from], step) => {
    const [lastAt, lastFrom] = run[step - 1] ?? [at - 1, from - 1]
    return bits + (BITS[2 * (at - lastAt - 1) + (from - lastFrom - 1)] ?? 0)
  }, 0)
}

function isMostly(text: Wording, matched: ReadonlySet<number>): boolean {
  const covers = (places: readonly number[], least: number): boolean => {
    const own = places.filter((at) => matched.has(at))
    return (
      own.length >= MOST_OF * places.length &&
      text.weightOf(own) >= Math.max(least, MOST_OF * text.weightOf(places))
    )
  }
  // Any words may precede the copied part.
  const first = text.placesAfter(-1).find((at) => matched.has(at)) ?? 0
  return (
    covers(text.placesAfter(-1), WEIGHTS.least) ||
    covers(
      text.placesAfter(first - 1),
      first > 0 && text.is('opensClause', first) ? WEIGHTS.least : WEIGHTS.statement,
    ) ||
    text.sentences.some((sentence) => covers(placesIn(sentence), WEIGHTS.statement))
  )
}
