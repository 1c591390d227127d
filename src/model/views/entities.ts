import type { Memory } from '../memory/memory.ts'
import type { Analyser } from '../text/analysis.ts'
import { isLight } from '../text/light-words.ts'

/** Something that a memory is about. */
export interface Entity {
  /** As it was written. A thread has no name, and so never appears in a label. */
  name: string | undefined
  weight: number
}

/** Tags and anchored files weigh most, and a name weighs more than a common word. */
const WEIGHTS = { tag: 3, file: 3, name: 2, word: 1, thread: 1 }

const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}+#]*(?:[-_.'’][\p{L}\p{N}]+)*/gu
const NAME = /^\p{Lu}|\p{L}[\d_.]|\p{Ll}\p{Lu}/u
const UNSPACED = /^[\p{sc=Hani}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]/u
const SMALL_TALK = new Set(['thank', 'hello', 'hi', 'hey', 'yes', 'ok', 'okay', 'sure', 'redact'])

/** A memory's entities, keyed by stem so that the forms of a word are one entity. */
export function entitiesOf(
  { text, tags, anchors, thread }: Pick<Memory, 'text' | 'tags' | 'anchors' | 'thread'>,
  analyser: Analyser,
): Map<string, Entity> {
  const entities = new Map<string, Entity>()
  const add = (key: string, name: string | undefined, weight: number): void => {
    if (weight > (entities.get(key)?.weight ?? 0)) entities.set(key, { name, weight })
  }
  for (const { 0: word, index } of text.matchAll(WORD)) {
    const terms = analyser.terms(word)
    if (UNSPACED.test(word)) {
      for (const term of terms) if (term.text.length > 1) add(term.text, term.text, WEIGHTS.word)
      continue
    }
    const term = terms.at(-1)
    if (!term || term.stop || isLight(term.text) || SMALL_TALK.has(term.text)) continue
    if (word.length < 2 || !/\p{L}/u.test(word)) continue
    const opensSentence = /(?:^|[.!?:]\s+|\n)$/.test(text.slice(Math.max(0, index - 3), index))
    const isName = NAME.test(opensSentence ? word.slice(1) : word)
    add(term.text, word.replace(/['’]s$/, ''), isName ? WEIGHTS.name : WEIGHTS.word)
  }
  for (const tag of tags) add(analyser.keywords(tag).at(-1) ?? tag, tag, WEIGHTS.tag)
  for (const [file = ''] of anchors.map((anchor) => anchor.split('#')))
    add(`/${file}`, file, WEIGHTS.file)
  if (thread !== undefined) add(`#${thread}`, undefined, WEIGHTS.thread)
  return entities
}
