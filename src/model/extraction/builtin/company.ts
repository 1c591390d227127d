import { anyOf } from '../../text/any-of.ts'
import { settingOf } from '../doubts.ts'
import type { Prose, Span } from '../sentences.ts'

// No list of cues for jokes, quotations and suppositions can be complete. But all of them need words around
// the statement. So a statement is accepted only if the rest of its turn is of a known harmless kind, and
// otherwise it goes to review.

const cue = (...ways: RegExp[]): RegExp => new RegExp(anyOf(...ways), 'iu')

/** What may precede a statement in its sentence, once greetings and other statements are removed. */
const HARMLESS_CLAUSES = cue(
  /^(?:since|as|because|that|for \w+ purposes:)?$/,
  /^(?:i|i'?m|i'?ve|my|we|our)\b[^,;]*(?:,? (?:and|so)|,)$|\bbut$/,
  /^(?:what|whats|where|which|how|can|could|is|are|does|any|need|please|help|recommend|suggest|update|pls)\b.*(?:,|\b(?:because|since|as|given that))$/,
  /^(?:remember|keep in mind|for (?:context|reference|the record)|just so you know|(?:\w+ things |a bit )?about me)(?: that|\W{0,8})$/,
  /^(?:\w+ ){0,2}(?:note|context|news|update|question|correction|thing|thanks|thank you|sorry)(?: that|\W{0,8})$/,
)

/** Sentences that may precede a statement in its turn. */
const HARMLESS_SENTENCE = cue(
  /^\S*(?: \S+){0,2}$|\?$/,
  /^(?:i|i'?m|i'?ve|my|we|our|thanks?|sorry)\b/,
  /^(?:need|please|help|recommend|suggest|plan|find|show|give|tell|explain|looking|book|update|got|just)\b/,
)

/** Phrases that detach a statement from whatever came before it. */
const ASIDE = /\b(?:btw|by the way|fyi|anyway|for context|also|these days)\b/i

/** A story or a supposition seldom says that it is about now. */
const PRESENT =
  /\b(?:now|currently|nowadays|no longer|any ?more|since|moved|relocated|last \w+|ago)\b/i

/** Later words that comment on the statement itself. */
const AFTERTHOUGHT = cue(
  /^\s{0,8}(?:\.{2,}|…)|\b(?:true(?! crime)|lie[sd]?|lying|jok\w+|wish|dreams?\W{0,8}$|meant?|pretend\w*|wait|oops|apparently)\b/,
  /(?:[.!?,…]|\b(?:ha(?:ha)*|lol|ok))\s{0,8}(?:no|nope|nah|not|neither|well|actually|sorry)\b(?! an? )/,
)

/** "I love ..." in a turn with complaints is usually sarcasm. */
const COMPLAINT =
  /\b(?:another|again|third time|ugh|wow|wonderful|brilliant|fantastic|fees?|waiting|hold|queues?|traffic|delay\w*|cancel\w*|crash\w*|broke\w*|errors?|bugs?|taxes|mondays?|(?:love|adore|enjoy) (?:being|getting|paying)|\d ?am)\b/i

/** Leading greetings and filler words. */
export const FILLERS = new RegExp(
  `^${anyOf(
    /\P{L}/u,
    /\b(?:and|but|so|well|oh|ok|okay|yes|no|also|anyway|actually|honestly|personally|please)\b/,
    /\b(?:hi+|hey|hello|there|btw|by the way|fyi|god|ugh|man|lol|tbh)\b/,
    /\b(?:good (?:morning|afternoon|evening)|nice to meet you|hola|bonjour|ciao|hallo|namaste|howdy)\b/,
    /\b(?:now|these days|nowadays|currently|last \w+|yesterday)\b/,
  )}{0,40}`,
  'iu',
)

/** Returns a function that says whether the rest of the turn is harmless, and so cannot change a statement's meaning. */
export function companyOf(prose: Prose, statements: readonly Span[]): (statement: Span) => boolean {
  const { text, sentences } = prose
  const characters = text.split('')
  for (const statement of statements) {
    const tail = settingOf(prose, statement).clauseAfter
    characters.fill(' ', statement.start, statement.end + tail.length)
  }
  const rest = characters.join('')
  const wordsIn = (start: number, end: number): string =>
    rest.slice(start, end).replace(/\s+/g, ' ').replace(FILLERS, '').trim()
  const firstOdd = sentences.find(({ start, end }) => !HARMLESS_SENTENCE.test(wordsIn(start, end)))

  return ({ start, end }) => {
    const sentence = prose.sentenceAt(start)
    const isAside = ASIDE.test(text.slice(sentence.start, sentence.end))
    const { clauseBefore, clauseAfter } = settingOf(prose, { start, end })
    const isIntroduced =
      PRESENT.test(clauseBefore + text.slice(start, end) + clauseAfter) ||
      (HARMLESS_CLAUSES.test(wordsIn(sentence.start, start)) &&
        (isAside || !firstOdd || firstOdd.start >= sentence.start))
    return isIntroduced && !AFTERTHOUGHT.test(text.slice(end))
  }
}

export function isAmongComplaints(turn: string): boolean {
  return COMPLAINT.test(turn)
}
