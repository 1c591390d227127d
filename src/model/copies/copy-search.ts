import { isCopy, MOST_OF } from './copy.ts'
import { type Match, runThrough } from './runs.ts'
import type { Wording } from './wording.ts'

// These bound the work on texts that repeat themselves or one another, as tables and logs do.

/** Only this many occurrences of a word in a text are tried. */
const MOST_PLACES = 8
/** A text is aligned with at most this many sources: those that share the most words with it. */
const MOST_CANDIDATES = 32
/** A word that occurs in more texts than this is too common to select candidates. */
const MOST_HOLDERS = 200
/** The work budget for extending runs, per word of the two texts. */
const STEPS_FOR_A_WORD = 16

/** The positions of each content word in a text, by the word's key. */
type Places = Map<number, number[]>

/** Each pair of a text and a source that it copies. */
export function* copiesAmong<Source extends { wording: Wording }>(
  texts: readonly Wording[],
  sources: readonly Source[],
): Generator<[Wording, Source]> {
  const places = new Map(texts.map((text) => [text, placesOf(text)]))
  for (const [text, candidates] of candidatesFor(places, sources)) {
    for (const { source } of candidates) {
      const matches = align(text, places.get(text) as Places, source.wording)
      if (isCopy(text, source.wording, matches)) yield [text, source]
    }
  }
}

function placesOf(text: Wording): Places {
  const places: Places = new Map()
  for (const [at, key] of text.keys.entries()) {
    const known = places.get(key) ?? []
    if (text.weightAt(at) > 0 && known.length < MOST_PLACES) places.set(key, [...known, at])
  }
  return places
}

function candidatesFor<Source extends { wording: Wording }>(
  places: ReadonlyMap<Wording, Places>,
  sources: readonly Source[],
): Map<Wording, { source: Source; share: number }[]> {
  const holders = new Map<number, Wording[]>()
  for (const [text, own] of places) {
    for (const key of own.keys()) {
      const texts = holders.get(key) ?? []
      texts.push(text)
      holders.set(key, texts)
    }
  }

  const found = new Map<Wording, { source: Source; share: number }[]>()
  for (const source of sources) {
    const shared = new Map<Wording, number>()
    let common = 0
    for (const key of source.wording.keys) {
      const texts = holders.get(key)
      if (texts && texts.length > MOST_HOLDERS) common++
      else if (texts) for (const text of texts) shared.set(text, (shared.get(text) ?? 0) + 1)
    }
    for (const [text, count] of shared) {
      const share = (count + common) / Math.min(text.weight, source.wording.weight)
      if (share < MOST_OF) continue
      const best = [...(found.get(text) ?? []), { source, share: Math.min(share, 1) }]
      found.set(text, best.sort((a, b) => b.share - a.share).slice(0, MOST_CANDIDATES))
    }
  }
  return found
}

/** Maps positions in the text to positions in the source, taking the longest common runs first. */
function align({ keys }: Wording, places: Places, source: Wording): Map<number, number> {
  const runs: Match[][] = []
  const met = new Set<number>()
  const idOf = ([at, from]: Match): number => from * keys.length + at
  let steps = STEPS_FOR_A_WORD * (keys.length + source.keys.length)
  for (const [from, key] of source.keys.entries()) {
    for (const at of places.get(key) ?? []) {
      if (steps < 0 || met.has(idOf([at, from]))) continue
      const run = runThrough(keys, source.keys, [at, from])
      steps -= run.length
      for (const match of run) met.add(idOf(match))
      if (run.length >= Math.min(3, source.keys.length, keys.length)) runs.push(run)
    }
  }
  const matches = new Map<number, number>()
  const taken = new Set<number>()
  for (const [at, from] of runs.sort((a, b) => b.length - a.length).flat()) {
    if (matches.has(at) || taken.has(from)) continue
    matches.set(at, from)
    taken.add(from)
  }
  return matches
}
