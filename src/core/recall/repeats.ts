import { openingOf } from '../../model/index/entry.ts'
import type { Kind, Memory } from '../../model/memory/memory.ts'
import { scopeKey } from '../../model/scope.ts'
import { Analyser } from '../../model/text/analysis.ts'

/** These kinds record what was said or what happened, so a repetition is meaningful. */
const RECORDS: readonly Kind[] = ['turn', 'event']

/** Two texts are alike if their words have this Jaccard similarity, and at least `FEWEST_SHARED` are shared. */
const ALIKE = 0.5
const FEWEST_SHARED = 4

/** Words that can be added to a sentence without changing what it states. */
const PADDING = new Set(['a', 'an', 'the', 'please', 'just', 'really', 'very', 'also'])

/** How a memory repeats a better-ranked one: in similar words (`alike`), or with nothing added (`same`). */
export type Repeat = 'alike' | 'same'

interface Wording {
  memory: Memory
  words: ReadonlySet<string>
}

/** Finds near-duplicates among memories, which must be checked best first. */
export class Repeats {
  readonly #analyser = new Analyser()
  readonly #asked: readonly string[]
  readonly #kept: Wording[] = []

  constructor(asked: readonly string[]) {
    this.#asked = asked
  }

  check(memory: Memory): Repeat | undefined {
    if (RECORDS.includes(memory.kind)) return undefined
    const terms = this.#analyser.terms(openingOf(memory.text))
    const words = new Set(terms.filter(({ stop }) => !stop).map(({ text }) => text))
    const next = { memory, words }
    const close = this.#kept.filter((kept) => this.#isClose(kept, next))
    if (close.some((kept) => isSame(kept, next))) return 'same'
    this.#kept.push(next)
    return close.some((kept) => sharedBy(kept, next) >= FEWEST_SHARED) ? 'alike' : undefined
  }

  /** A memory is not a repeat if it has a query word that the other lacks. */
  #isClose(kept: Wording, next: Wording): boolean {
    const shared = sharedBy(kept, next)
    if (shared < ALIKE * (kept.words.size + next.words.size - shared)) return false
    return !this.#asked.some((term) => next.words.has(term) && !kept.words.has(term))
  }
}

function sharedBy(one: Wording, other: Wording): number {
  let shared = 0
  for (const word of one.words) if (other.words.has(word)) shared++
  return shared
}

/** An identical text is kept: it was stored again only because its dates or its sources differ. */
function isSame(one: Wording, other: Wording): boolean {
  const gist = gistOf(one.memory)
  return (
    one.memory.text !== other.memory.text && gist !== undefined && gist === gistOf(other.memory)
  )
}

/** Equal for memories that differ only in case, padding words and punctuation. */
function gistOf(memory: Memory): string | undefined {
  const { text, kind, scope, origin, speaker, claimCount } = memory
  if (openingOf(text) !== text || claimCount > 0) return undefined
  const said = text
    .trim()
    .split(/\s+/)
    .map((written, at) => {
      const word = written.replace(/(?<=[\p{L}\p{N}])[.,;!]+$/u, '')
      // Case tells `-v` from `-V`, and vitamin A from an article.
      return /^\p{L}{2,}$/u.test(word) || (at === 0 && word === 'A') ? word.toLowerCase() : word
    })
    .filter((word) => !PADDING.has(word))
  return JSON.stringify([kind, scopeKey(scope), memory.private, origin, speaker, said])
}
