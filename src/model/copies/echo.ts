import { placesIn, type WordedSentence, type Wording, type WordSpan } from './wording.ts'

// A reply paraphrases what it was told, so statements are compared here as sets of words.

/** A sentence of a reply repeats a statement if the shared words reach this weight and this share of the statement. */
const ENOUGH = { weight: 4, share: 0.75 }

/** Lower thresholds for a short reply that addresses the user, where a chance match is less likely. */
const ENOUGH_IF_SHORT = { weight: 3, share: 0.6, longestReply: 40 }

/** Bounds the work on a long text. */
const MOST_SENTENCES = 200

/** "You" must come within this many words before what is said about the user. */
const SUBJECT_REACH = 3

/**
 * Whether a reply reveals something that the source states. What the source only asks does not count. A reply is
 * compared with many more memories than turns, so the test is stricter for a `memory`.
 */
export function echoes(reply: Wording, source: Wording, kind: 'turn' | 'memory' = 'turn'): boolean {
  if (source.identifiers.some((one) => reply.identifiers.includes(one))) return true
  const said = reply.tellingKeys
  if (!source.keys.some((key) => said.has(key))) return false
  const sentences = reply.sentences
    .slice(0, MOST_SENTENCES)
    .map((span) => ({ span, keys: new Set(reply.keys.slice(span.start, span.end)) }))
  const isEchoed = (statement: Statement): boolean => {
    const shared = [...statement.words].filter(([key]) => said.has(key))
    if (shared.length === 0 || 2 * shared.length < statement.words.size) return false
    // Every pair of sentences comes here, so the lowest threshold is checked first, with no allocation.
    const mayRepeat = (keys: ReadonlySet<number>): boolean => {
      let weight = 0
      for (const [key, own] of statement.words) if (keys.has(key)) weight += own
      return weight >= ENOUGH_IF_SHORT.share * statement.weight
    }
    return sentences.some(
      ({ span, keys }) => mayRepeat(keys) && repeats(reply, span, statement, kind),
    )
  }
  return source.sentences
    .slice(0, MOST_SENTENCES)
    .some((sentence) => statementsIn(source, sentence).some(isEchoed))
}

interface Statement {
  /** The weight of each content word, by its key. */
  words: ReadonlyMap<number, number>
  weight: number
  length: number
  isOfSpeaker: boolean
  /** Whether it says only what its speaker is or has: "I am diabetic". */
  isBare: boolean
}

function statementsIn(source: Wording, sentence: WordedSentence): Statement[] {
  const clauses = source.clausesOf(sentence).slice(0, MOST_SENTENCES)
  // A question can state something too: "I am diabetic, what should I eat?"
  if (sentence.asks)
    return clauses
      .filter(({ start }) => source.is('firstPerson', start))
      .map((span) => statementAt(source, span, sentence))
  const statements = [sentence, ...(clauses.length > 1 ? clauses : [])].map((span) =>
    statementAt(source, span, sentence),
  )
  // A note may call the user by name: "Alice is allergic to peanuts".
  if (source.sentences.length === 1 && source.is('exact', sentence.start))
    statements.push({
      ...statementAt(source, { ...sentence, start: sentence.start + 1 }, sentence),
      isOfSpeaker: true,
    })
  return statements
}

function statementAt(source: Wording, span: WordSpan, sentence: WordSpan): Statement {
  const telling = placesIn(span).filter((at) => source.weightAt(at) > 0)
  const words = new Map(telling.map((at) => [source.keys[at] as number, source.weightAt(at)]))
  const length = span.end - span.start
  return {
    words,
    weight: [...words.values()].reduce((sum, weight) => sum + weight, 0),
    length,
    // "I appreciate your help" says nothing about its speaker.
    isOfSpeaker: source.has('firstPerson', span) && !source.has('secondPerson', span),
    isBare:
      source.is('firstPerson', span.start) &&
      (length === 3 || length === 4) &&
      telling[0] === span.end - 1 &&
      (span.end === sentence.end || !source.has('exact', { start: span.end, end: span.end + 2 })),
  }
}

function repeats(
  reply: Wording,
  sentence: WordSpan,
  statement: Statement,
  kind: 'turn' | 'memory',
): boolean {
  const hits = placesIn(sentence).filter((at) => statement.words.has(reply.keys[at] as number))
  const keys = new Set(hits.map((at) => reply.keys[at] as number))
  const weight = [...keys].reduce((sum, key) => sum + (statement.words.get(key) ?? 0), 0)
  const has = (enough: typeof ENOUGH): boolean =>
    weight >= enough.weight && weight >= enough.share * statement.weight
  const isToUser = reply.has('secondPerson', sentence)
  if (has(ENOUGH) && (kind === 'turn' || isToUser)) return true
  if (
    kind === 'turn' &&
    isToUser &&
    reply.weight <= ENOUGH_IF_SHORT.longestReply &&
    has(ENOUGH_IF_SHORT)
  )
    return true

  // "I am HIV positive" comes back whole, as "you are HIV positive".
  const isWhole =
    keys.size === statement.words.size &&
    (keys.size > 1 || (statement.isBare && isBareIn(reply, hits[0] ?? 0)))
  const [first = 0, last = 0] = [hits[0], hits.at(-1)]
  const before = { start: Math.max(sentence.start, first - SUBJECT_REACH), end: first }
  return (
    isWhole &&
    statement.isOfSpeaker &&
    last - first < statement.length &&
    reply.has('secondPerson', before)
  )
}

/** As in "you are gay" or "your cancer": no content word stands between the pronoun and the word. */
function isBareIn(reply: Wording, at: number): boolean {
  return (
    reply.is('secondPerson', at - 1) ||
    (reply.is('secondPerson', at - 2) && reply.weightAt(at - 1) === 0)
  )
}
