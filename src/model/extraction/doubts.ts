import { anyOf } from '../text/any-of.ts'
import { guessLanguage } from '../text/language.ts'
import type { Prose, Span } from './sentences.ts'

/** Why some words of a turn may not be a sincere statement by the speaker. */
export type Doubt = 'question' | 'hypothetical' | 'reported' | 'unserious' | 'taken back'

const cue = (...ways: (RegExp | string)[]): RegExp => new RegExp(anyOf(...ways), 'iu')

/** Cues that put the whole turn in doubt, wherever they occur. */
const WHOLE_TURN: readonly [Doubt, RegExp][] = [
  [
    'hypothetical',
    cue(
      /\b(?:(?<!\bi )suppose|supposing|imagine|pretend\w*|hypothetical\w*|role-? ?play\w*|picture (?:it|this))\b/,
      /\b(?:let'?s|lets) (?:say|assume|play)\b|(?:^|[.!?,] )(?:say|assume) (?:that )?i\b|\bwhat if\b/,
      /\bfor (?:the sake of argument|argument'?s sake)|\b(?:parallel|alternate|another) (?:universe|life)/,
      /\b(?:persona|fictional|made[- ]up|in character|vision board|affirmations?|alias|cover story)\b/,
      /\b(?:in|for) (?:this|the|that|our|my|a) (?:[\w&]+ )?(?:story|scene|scenario|game|campaign|exercise|novel|play|dream|skit|simulation)\b/,
      /\b(?:my character|you play|you(?:'re| are) playing|act as|true or false|two truths)\b|(?<![*\w])\*\w+ [^*\n]+\*(?!\*)/,
      /\byou(?: be|'?ll be|(?:'re|r| are)(?= (?:the|an?) \w+[.,!]| (?:the|an?|my) (?:\w+ ){1,2}and\b)) |\bi'?ll (?:be|play) (?:the|an?) /,
      /\b(?:new|play a|let'?s do a) (?:game|scene)\b|\blet'?s (?:practi[cs]e|rehearse)\b|\b(?:mock interview|improv|rpg|npc|d&d|dnd)\b/,
    ),
  ],
  [
    'reported',
    cue(
      /\b(?:translate|proofread|paraphrase|grammar|grammatically|homework|lyrics|transcript)\b/,
      /\bhow (?:do|would|to) (?:you |i )?say\b|\b(?:this|these|following|sample|example) sentences?\b/,
      /\b(?:sample|example|dummy|fake|mock|test|placeholder) (?:data|text|user|input|profile|bio)\b/,
    ),
  ],
  [
    'unserious',
    cue(
      /\b(?:j\/?k|kidding|joking|sarcas\w+|yeah,? right|as if|said no ?one|that'?s a lie|i lied|i wish\W{0,8}$)/,
      /(?:^|\s)\/s\b|[🙄😏🙃]|\b(?:oh|ah|wow),? (?:great|sure|yes|yeah|joy|wonderful|fantastic|perfect|brilliant|lovely|good)\b/u,
      /(?:^|[.!?])\W{0,8}(?:yeah|yes|sure|right),? (?:and|because|sure)\b|\bbest thing ever\b|[.,…] ?not[.!]*$/,
      /\b(?:just|exactly) what (?:i|my \w+) (?:needed|wanted)\b|\bthanks for nothing\b|\bliving the dream\b/,
    ),
  ],
]

/** Takes back whatever came before it in the turn. */
const SECOND_THOUGHTS = cue(
  /\b(?:scratch|ignore|forget|disregard|strike) (?:that|this|what i)\b|\bnever ?mind\b|\bnot really\W/,
  /\b(?:actually|wait|oops|sorry|hang on|well),? (?:no|wait|not)\b|\bno,? (?:wait|sorry|don'?t)\b/,
  /\b(?:sorry|wait|oops|er+m?),? i meant?\b|\bi meant\b|\btake (?:that|it) back\b|\bnot true\b/,
  /\b(?:ha(?:ha)*|lol|lmao|ok(?:ay)?),? (?:no|nope|not|fine)\b|\b(?:no|nah|nope),? i(?:'?m not| don'?t| do not)\b|\bnah\b/,
  /\b(?:correction|typo|made that up|(?:that|this)(?:'?s| was| is) (?:wrong|a joke|not right|outdated)|autocorrect)\b/,
)

/** Text after a colon is treated as quoted, unless `OWN_PREAMBLE` introduces it. */
const COLON = /:(?=\s)(?<=([^.!?\n:]{0,80}):)/g
const OWN_PREAMBLE = cue(
  /\b(?:context|background|fyi|btw|ps|news|update|note|remember|constraints?|reminder|reference|record|purposes)\s{0,8}$/,
  /\b(?:about (?:me|myself)|intro\w*|question|correction|confession|fact|disclosure|honestly|ok|so)\s{0,8}$/,
)

/** A line that introduces pasted text. */
const HANDOVER = cue(
  /\b(?:e-?mail|message|letter|text|post|review|bio|profile|comment|note|dm|sample|here'?s|here is|below)\b[^\n]{0,120}\n/,
)

/** Cues that count when they come before the words in their sentence. */
const SUPPOSING = cue(
  /\b(?:if|unless|whether|wish|assuming|once|until|maybe|perhaps|someday|one day|ideally|hopefully)\b/,
  /^\W{0,8}(?:when|back|next|by(?! the way)|from|starting|soon|after)\b|^\W{0,8}in (?!fact|case|short|general|\d{4},? (?:i|we) \w+ed)/,
)
const REPORTING = cue(
  /\b(?:says?|saying|said|tells?|telling|told|wrote|writes|thinks|claims?|claimed|insists|goes|reads|according to|was like)\b/,
  /\b(?:prints?|shows?|displays?|outputs?|returns?|repl(?:ies|ied)|texted|posted|(?:starts?|begins?|opens?) with)\b/,
)

/** Cues that count when they come after the words in their sentence. "If that helps" is not a condition. */
const QUALIFYING = cue(
  /(?<!but )\bif (?!(?:that|it|this) (?:helps|matters|changes|makes)|i (?:were|was|had)\b|you\b)/,
  /\b(?:unless|assuming|provided|apparently|supposedly|allegedly|hopefully|in theory|in my (?:dreams|head))\b/,
)

const CLAUSE_BREAK = /[,;:(—–]| - |\b(?:and|but|so|because)\b/gi
const AUXILIARY = /(?:do|does|did|am|are|is|was|were|can|could|should|would|will|have|shall)/.source
const ASKING = cue(
  `^\\W{0,8}${AUXILIARY}(?:n'?t)? (?:i|you|we|my|it|that|this|there)\\b`,
  `^\\W{0,8}(?:what|why|how|where|who|which)(?:'?s| \\w+ ${AUXILIARY}| ${AUXILIARY})\\b`,
)
const SEEKS_ASSENT = /^\W{0,8}(?:right|no|correct|yes|or not|(?:don'?t|do|am|aren'?t) i)\s{0,8}\?/i

/** How many characters on each side of the words are examined. */
const REACH = 400

/** The words around a span, up to the ends of its sentence and of its clause. */
export interface Setting {
  before: string
  after: string
  clauseBefore: string
  clauseAfter: string
}

export function settingOf(prose: Prose, { start, end }: Span): Setting {
  const sentence = prose.sentenceAt(start)
  const before = prose.text.slice(Math.max(sentence.start, start - REACH), start)
  const after = prose.text.slice(end, Math.min(sentence.end, end + REACH))
  const clauseBefore = before.split(CLAUSE_BREAK).at(-1) ?? ''
  return { before, after, clauseBefore, clauseAfter: after.split(CLAUSE_BREAK)[0] ?? '' }
}

/** Cues that apply to a turn as a whole. */
interface Framing {
  hasCues: boolean
  overall: Doubt | undefined
  /** The offset at which pasted text starts, and the offset up to which the turn is taken back. */
  pastedFrom: number
  takenBackUntil: number
}

/** The cues are English, so other languages skip them. They would mislead: "he" is Spanish for "I have". */
export function framingOf({ text }: Prose): Framing {
  if (!isEnglish(text))
    return {
      hasCues: false,
      overall: undefined,
      pastedFrom: /:\s*\n/.exec(text)?.index ?? Infinity,
      takenBackUntil: 0,
    }
  const [overall] = WHOLE_TURN.find(([, pattern]) => pattern.test(text)) ?? []
  const colon = [...text.matchAll(COLON)].find(([, lead = '']) => !OWN_PREAMBLE.test(lead))
  const handover = HANDOVER.exec(text)
  const pastedFrom = Math.min(
    ...[colon, handover].map((found) => (found ? found.index + found[0].length : Infinity)),
  )
  const retractions = [...text.matchAll(new RegExp(SECOND_THOUGHTS, 'giu'))]
  return { hasCues: true, overall, pastedFrom, takenBackUntil: retractions.at(-1)?.index ?? 0 }
}

/** Returns a function that says why a span of the turn is not a plain assertion, if it is not. */
export function doubter(prose: Prose): (span: Span) => Doubt | undefined {
  const { hasCues, overall, pastedFrom, takenBackUntil } = framingOf(prose)
  return (span) => {
    if (!hasCues) return prose.isQuoted(span) || span.start >= pastedFrom ? 'reported' : undefined
    const { before, after, clauseBefore, clauseAfter } = settingOf(prose, span)
    const isAsked =
      ASKING.test(clauseBefore) ||
      SEEKS_ASSENT.test(after) ||
      (clauseAfter.includes('?') &&
        !/\b(?:what|which|where|how|any|can|should)\b/i.test(clauseAfter))
    if (isAsked) return 'question'
    if (overall) return overall
    if (prose.isQuoted(span) || span.start >= pastedFrom || REPORTING.test(before))
      return 'reported'
    if (span.start < takenBackUntil) return 'taken back'
    return SUPPOSING.test(before) || QUALIFYING.test(after) ? 'hypothetical' : undefined
  }
}

/** An accent in a name, as in "I live in Málaga", does not make a text non-English. */
export function isEnglish(text: string): boolean {
  const { language, isSure } = guessLanguage(text)
  return language === 'english' || (!isSure && /\b(?:i|i'?m|my)\b/i.test(text))
}
