import { stem } from 'porter2'
import { foldCase } from '../text/fold.ts'

/** A key belongs to the first facet that has one of its words. */
const FACETS = Object.entries({
  language: 'language lang locale speak',
  tools: 'tool editor ide shell os stack framework database db library browser terminal',
  work: 'work job employer company role occupation profession team office',
  places: 'place home city country region address location residence timezone travel',
  preferences: 'preference prefer like dislike favourite favorite taste avoid',
  identity: 'identity name nickname pronoun birthday age',
}).map(([facet, words]) => ({ facet, words: new Set(words.split(' ').map(stem)) }))

function wordsOf(key: string): string[] {
  const words = key.split(/[^\p{L}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})/u)
  return words.filter(Boolean).map((word) => stem(foldCase(word)))
}

/** The key's built-in facet, or else the part of the key before the first dot. */
export function facetOf(key: string): string {
  const words = wordsOf(key)
  const usual = FACETS.find((one) => words.some((word) => one.words.has(word)))
  return usual?.facet ?? (key.split('.')[0] || key)
}

/** A facet that is not built in matches the keys that contain all its words. */
export function isOfFacet(key: string, facet: string): boolean {
  const [words, wanted] = [wordsOf(key), wordsOf(facet)]
  const usual = FACETS.find((one) => wordsOf(one.facet).join() === wanted.join())
  if (usual) return words.some((word) => usual.words.has(word))
  return key === facet || (wanted.length > 0 && wanted.every((word) => words.includes(word)))
}
