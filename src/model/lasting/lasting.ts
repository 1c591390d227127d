import { classify } from '../classifier/linear.ts'
import type { Kind } from '../memory/memory.ts'
import { featuresOf, hasCue, isRuling, isSubject, tokensOf } from './features.ts'
import { ownSentencesIn, type Sentence } from './own-words.ts'
import weights from './weights.json' with { type: 'json' }

/** Something said that should outlast its conversation. */
export interface Lasting {
  text: string
  kind: Kind
  /** Whether it is saved without review. Otherwise it is only proposed. */
  isSure: boolean
}

/** Probability thresholds, tuned on `bench/lasting/tuning.jsonl`. */
export const LEAST = { explicit: 0.4, ruling: 0.6, plain: 0.93, proposed: 0.4, besideTask: 0.7 }

const LONGEST = 500

/** In sentences. A statement in a longer message is seldom its point. */
const SHORT_MESSAGE = 2

/** In characters. */
const SHORT_SENTENCE = 110

/** The most items that are kept from a list after "remember these:". */
const MOST_ITEMS = 10

/** The first that matches gives the kind. Each of these kinds is in the brief. */
const KINDS: readonly [RegExp, Kind][] = [
  [/\b(?:decided|decision|agreed|settled|(?:go|going|stick|sticking) with)\b/i, 'decision'],
  [/\bI(?: always|['’]?d| would)? (?:prefer|like|hate|rather)\b/i, 'preference'],
  [/\b(?:root cause|turn(?:s|ed) out|gotcha|only works|heads up|careful)\b/i, 'gotcha'],
]

/** Matches a sentence that gives the reason for the previous sentence. */
const GOES_ON = /^(?:it|its|it['’]s|they|that|otherwise|because|not|use|we use)\b/i

const FOR_NOW = /\b(?:(?:just |only )?for (?:today|now|this (?:task|session|conversation)))\b/i

const POINTS_BACK = /\b(?:this|it|thats|that['’]s|that(?! \w))\b(?![^.]*:)/i

/** A request for work. Most of the other sentences in its message only describe that work. */
export const TASK =
  /^(?:please |can you |could you )?(?:fix|add|implement|write|build|create|refactor|investigate|debug|deploy|rename|remove|update|run)\b/i

/**
 * The probabilities that a sentence is worth keeping and that it asks to be kept. `npm run train` builds the weights
 * from the sentences in `training/`.
 */
export function oddsOf(sentence: string): { lasts: number; asks: number; rules: boolean } {
  const features = featuresOf(sentence)
  const [passing = 1, , asks = 0] = classify(weights, features)
  // Without a cue, a high probability for `explicit` is only chance.
  return {
    lasts: 1 - passing,
    asks: hasCue(features) ? asks : 0,
    rules: isRuling(features) && 1 - passing >= LEAST.ruling,
  }
}

/** The passages worth keeping from a user's message to a coding agent, verbatim. */
export function lastingIn(message: string): Lasting[] {
  const sentences = ownSentencesIn(message)
  const found: Lasting[] = []
  const taken = new Set<Sentence>()
  const judged = sentences.map((sentence) => ({ sentence, ...oddsOf(sentence.text) }))
  const hasTask = sentences.some(({ text }) => TASK.test(text))
  const least = hasTask ? LEAST.besideTask : LEAST.proposed
  // Explicit requests come first, so that they get to claim their neighbouring sentences.
  for (const { sentence, lasts, asks, rules } of judged.toSorted((a, b) => b.asks - a.asks)) {
    const isExplicit = asks >= LEAST.explicit
    if (
      !(isExplicit || ((rules || lasts >= least) && !TASK.test(sentence.text))) ||
      taken.has(sentence) ||
      sentence.text.length > LONGEST
    )
      continue
    const parts = passageAround(sentence, sentences, isExplicit).filter((one) => !taken.has(one))
    const text = parts.map((one) => one.text).join(sentence.text.endsWith(':') ? '\n' : ' ')
    if (!hasSubject(text)) continue
    for (const part of parts) taken.add(part)
    const isPlain =
      !hasTask &&
      sentences.length <= SHORT_MESSAGE &&
      sentence.text.length <= SHORT_SENTENCE &&
      lasts >= LEAST.plain
    const isSure =
      (isExplicit || rules || isPlain) &&
      !FOR_NOW.test(text) &&
      !parts.some(({ isDoubtful }) => isDoubtful)
    const [, kind = 'constraint'] = KINDS.find(([cue]) => cue.test(text)) ?? []
    found.push({ text, kind, isSure })
  }
  return found
}

/** A sentence with the context that it needs. "Remember that." and "New rules:" are about their neighbours. */
function passageAround(
  sentence: Sentence,
  all: readonly Sentence[],
  isExplicit: boolean,
): Sentence[] {
  const at = all.indexOf(sentence)
  const [before, after] = [all[at - 1], all[at + 1]]
  if (/[:：]$/.test(sentence.text)) {
    const items = all.slice(at + 1).filter(({ paragraph }) => paragraph === after?.paragraph)
    return items.length > 0 ? [sentence, ...items.slice(0, MOST_ITEMS)] : []
  }
  if (isExplicit && !hasSubject(sentence.text, POINTS_BACK.test(sentence.text) && before ? 4 : 2)) {
    if (before) return [before, sentence]
    if (after) return [sentence, after]
  }
  const goesOn =
    after?.paragraph === sentence.paragraph && GOES_ON.test(after.text) && !after.text.endsWith('?')
  return goesOn ? [sentence, after] : [sentence]
}

function hasSubject(text: string, words = 1): boolean {
  return tokensOf(text).filter(isSubject).length >= words
}
