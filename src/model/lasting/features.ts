import { runsOf } from '../classifier/linear.ts'
import { unique } from '../collections.ts'

/** The classes. `explicit` asks the agent to remember something. `lasting` is worth keeping without asking for it. */
export const LABELS = ['passing', 'lasting', 'explicit']

/** Word classes, so that what the classifier learns about one word carries over to the others. */
const ROLES: Record<string, string> = {
  KEEP: 'remember remembering remeber rememeber retain noting memorize memorise memory note notes mind forget record jot reminder fyi save store recuerda merk merke retiens lembre lembra ricorda запомни',
  AHEAD:
    'future forward fwd onwards onward henceforth hereafter forever permanently permanent later sessions session conversations adelante zukunft künftig désormais dorénavant',
  ALWAYS:
    'always alwyas allways never ever siempre nunca immer nie niemals toujours jamais sempre mai всегда никогда',
  EACH: 'whenever anytime every each any everywhere anywhere all',
  RULE: 'rule rules convention conventions policy standard habit guideline practice principle standing default',
  NOW: 'now today tonight currently temporarily moment yet just quick quickly yesterday morning',
  THIS: 'this these those it them here there one',
  CHOICE: 'first second third last latter former other option approach suggestion plan',
  ASK: 'what why how where which who can could would',
  MAYBE: 'maybe perhaps might probably guess wonder wondering think seems looks sure',
  QUIT: 'stop quit avoid dont no not enough',
  MUST: 'must should shall only need needs has have require requires required',
  LIKE: 'prefer like hate dislike rather want love',
  DECIDE:
    'decided decision settled agreed chose standardising standardizing sticking stick going switching dropping',
  TASK: 'add fix write create run check look show find open read update implement refactor rename remove delete explain try revert make move investigate build',
  FAIL: 'fails failing failed crashes crashing crashed broken breaks error errors hangs throws returns bug',
  BECAUSE: 'because since otherwise cause turns so',
  WE: 'we our us were weve ours team repo project codebase',
  I: 'i my me im ive id ill',
  YOU: 'you your u youre ur youve',
}

const ROLE_OF = new Map(
  Object.entries(ROLES).flatMap(([role, words]) =>
    words.split(' ').map((word) => [word, role] as const),
  ),
)

const GRAMMAR = new Set(
  'a an the that to of in on for from with at by as is are was be do does did and or but if when before after until unless instead than over please use time next keep lets go up down out , : ? ! QUOTE'.split(
    ' ',
  ),
)

/** Words that open a sentence, and change nothing of what it asks. */
const OPENERS = new Set(
  'please pls plz kindly also oh and ok okay btw hey so but yeah well , :'.split(' '),
)

/**
 * Phrase patterns over a sentence's tokens. None decides by itself: each is a weighted feature like any other, and lets
 * a rare phrasing share the weight that was learned from common phrasings.
 */
const PHRASES: Record<string, RegExp> = {
  keep: /(?:^|[,:] |(?:and|please|pls|to|you|u|just) )(?<!do (?:you|u) )(?:remember|memori[sz]e|(?:keep|bear) (?:\w+ )?in mind|(?:dont|do not|never) forget|(?:make|take) (?:a )?(?:\w+ )?note|(?:note|jot|write|store|save) (?:this|that|it|down|the fact))\b(?! (?:when|how|what|where|me|to)\b)|(?:to|in|your) (?:memory|notes)\b|remember (?:this|that)$|worth (?:remembering|noting)|(?:hang|hold) on ?to (?:this|that)|[记記] 住|覚 え て/,
  ahead:
    /\bf\w{3} (?:now|here|today|this point)\b|(?:going|moving) f\w*wa?r?d|(?:in|for) (?:the |all |any )?future|next time(?! (?:slot|step|zone))|long term|as of now|henceforth|every (?:time|session|conversation)|a partir de (?:ahora|agora)|ab (?:jetzt|sofort)|désormais|以 后|今 後/,
  order:
    /(?:^|[,:] |(?:and|please|you|must|should) )(?:always|never(?! mind)|whenever|(?:dont|do not) ever|under no)\b/,
  rule: /\b(?:a|new|house|ground|standing|permanent|general|hard) (?:rule|instruction|order|policy|convention|habit)/,
  decides:
    /\b(?:(?:go|going|stick|sticking) with|switching to|settled on|(?:lets|well) use|(?:decided|agreed) (?:to|on|that))\b(?! (?:that|this|it|option|your|what\w*|the (?:first|second|third|last|latter|former|other))\b)|^decision\b/,
  corrects:
    /(?:^|[,:] |(?:and|please|you|u|to) )(?:stop|quit) \w+ing\b|^(?:no|nope|wrong|actually)\b.* (?:use|we)\b|\buse .* (?:not|instead of)\b|\btold you\b|\bwe (?:dont |do not |only |always |never )?use\b|\bwe (?:always|never)\b/,
  prefers: /\b(?:i (?:always )?prefer|id (?:rather|prefer))\b(?! (?:that|this|it|the|your)\b)/,
  once: /\b(?:for now|this time|this once|right now|for today|(?:in|for) this (?:pr|task|one|change|commit)|when (?:youre|you are) done)\b/,
  question:
    /^(?:is|are|was|does|did|do (?:you|we|i|u)|should|why|what|how|where|which)\b|\b(?:did|do|is|isnt|right) (?:we|it)$/,
}

/** A phrase is emitted as several features, so that regularisation shrinks its weight less than a word's. */
const PHRASE_COPIES = [1, 2, 3]

const TOKEN =
  /QUOTE|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}]+(?:[._/-][\p{L}\p{N}]+)*|[,:?!]/gu
const QUOTED = /"[^"]*"|“[^”]*”|«[^»]*»|「[^」]*」|`[^`]*`|(?<!\w)'[^']*'(?!\w)/g

/** The tokens of a sentence. Anything in quotation marks becomes the single token `QUOTE`. */
export function tokensOf(sentence: string): string[] {
  const plain = sentence
    .normalize('NFKC')
    .toLowerCase()
    .replace(QUOTED, ' QUOTE ')
    .replace(/['’]/g, '')
  return plain.match(TOKEN) ?? []
}

/** Whether a token is a content word, and not a function word or a member of a word class. */
export function isSubject(token: string): boolean {
  return token === 'QUOTE' || !(GRAMMAR.has(token) || ROLE_OF.has(token))
}

/** Whether the features show a decision, a correction or a preference, and no question. */
export function isRuling(features: readonly string[]): boolean {
  return (
    !features.includes('@question1') &&
    ['decides', 'corrects', 'prefers'].some((name) => features.includes(`@${name}1`))
  )
}

/** Whether the features include a cue for remembering something, and no question. */
export function hasCue(features: readonly string[]): boolean {
  if (features.includes('@question1')) return false
  return features.some((feature) =>
    /^(?:@(?:keep|ahead|order|rule)1|~(?:KEEP|AHEAD|ALWAYS|EACH|RULE))$/.test(feature),
  )
}

/** N-grams of a sentence's words and of its shape, in which each content word is `_` and other words are their class. */
export function featuresOf(sentence: string): string[] {
  const all = tokensOf(sentence)
  const tokens = all.slice(
    Math.max(
      0,
      all.findIndex((token) => !OPENERS.has(token)),
    ),
  )
  const phrases = Object.keys(PHRASES).filter((name) => PHRASES[name]?.test(tokens.join(' ')))
  const parts = tokens.map((token) => ROLE_OF.get(token) ?? (GRAMMAR.has(token) ? token : '_'))
  const shape = parts.filter((part, at) => part !== '_' || parts[at - 1] !== '_')
  const roles = unique(parts.filter((part) => Object.hasOwn(ROLES, part))).sort()
  return unique([
    ...runsOf(['^', ...tokens, '$'], 3),
    ...runsOf(['^', ...shape, '$'], 3).map((run) => `~${run}`),
    ...roles.flatMap((role, at) => roles.slice(at + 1).map((other) => `${role}+${other}`)),
    ...phrases.flatMap((name) => PHRASE_COPIES.map((copy) => `@${name}${copy}`)),
    `#${Math.min(tokens.filter(isSubject).length, 5)}`,
  ])
}
