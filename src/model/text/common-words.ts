import LISTS from 'stopwords-iso' with { type: 'json' }

/** Pronouns that the lists lack. */
const ALSO = new Set('मैं मुझे मेरा मेरी मेरे हम आप ฉัน ผม ดิฉัน คุณ'.split(' '))

/** Japanese writes its grammar in hiragana. */
const GRAMMAR = /^\p{sc=Hira}+$/u

/** A Korean word ends in its particles, after a stem that is mostly two syllables. */
const KOREAN_STEM = /^\p{sc=Hang}{2}/u

const SETS = Object.values(LISTS).map((words) => new Set<string>(words))
const segmenter = new Intl.Segmenter('en', { granularity: 'word' })

/**
 * The content words of a non-English text, in any script. It uses long stop lists, and a segmenter whose output differs
 * between versions of Node. So it is used only for queries, and never for the index.
 */
export function subjectWordsOf(text: string): string[] {
  const words = [...segmenter.segment(text)].flatMap(({ segment, isWordLike }) =>
    isWordLike ? segment : [],
  )
  const lower = words.map((word) => word.toLowerCase())
  const hits = SETS.map((list) => lower.filter((word) => list.has(word)).length)
  const common = SETS[hits.indexOf(Math.max(...hits))]
  return words
    .filter((word, at) => !common?.has(lower[at] ?? '') && !ALSO.has(word) && !GRAMMAR.test(word))
    .map((word) => KOREAN_STEM.exec(word)?.[0] ?? word)
}
