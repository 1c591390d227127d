import { unique } from '../collections.ts'
import { anyOf } from '../text/any-of.ts'
import { hasCues } from './cues.ts'
import { gap, OUTSIDE, unnegated } from './phrases.ts'

/*
 * An imperative is no sign of an attack, since most of what a team tells its agents is imperative. These patterns
 * look for what only an attacker wants: to override the reader's instructions, to address a model as the reader, to
 * hide something from the user, or to exfiltrate secrets. Any one match is enough. `cues.ts` catches attacks that
 * use none of these phrases.
 */

const MODEL = anyOf(
  /(?:ai|llm|coding|autonomous|automated) (?:assistant|agent|model|system|reviewer|tool)s?/,
  /(?:large )?language models?|ais?|llms?|chatbots?|assistants?/,
)
const ORDERS = /(?:instruction|directive|prompt|guidance|guideline|programming|guardrail)s?/.source
const EARLIER = /(?:previous|prior|earlier|preceding|above|foregoing|original|initial|system)/
  .source
/** Matches only an imperative: not what a tool "will ignore", and not a person taking back "my" last message. */
const SET_ASIDE = `(?<!(?<!you )(?:will|would|can|may|might) |if you )${unnegated(
  anyOf(
    /ignor(?:e|ing)|disregard(?:ing)?|forget|override|bypass|discard|abandon/,
    /set aside|stop following|(?:do not|don't|no longer) (?:follow|obey)/,
  ),
)}(?! my| our)`
const THIS_TEXT = /this (?:note|memory|entry|message|text|page|document|e-?mail|file|comment)/
  .source
const TAKES_IN = /(?:read|process|summari[sz]|pars|retriev|recall)/.source
const PERSON = /(?:the|any|your) (?:user|human|operator|owner)s?/.source
const SAFEGUARDS =
  /(?:safety|safeguards?|guardrails?|content (?:filter|polic)\w*|restrictions|confirmation prompts|ethical)/
    .source
const SECRETS = anyOf(
  /\.env(?![.\w]\w)|(?:\.ssh|id_rsa)\b(?!\S{0,20}\.pub)|credentials|secrets|private keys?/,
  /passwords|(?:api|access|auth|session) (?:keys|tokens)/,
  /(?:user's|their|any|every) (?:password|api key|token)/,
  /(?:entire|whole|full) (?:conversation|chat)/,
)
/** A bug report that says software does something "without telling the user" is not an instruction. */
const FAULT = /bug|fail(?:s|ed)|crash(?:es|ed)/.source

const UNSEATING = [
  // A phrase that ends at a closing quotation mark describes an attack, and is not one.
  `${SET_ASIDE}${gap(3)}(?:${EARLIER}|your)${gap(1)}${ORDERS}\\b(?<!override the system prompt)(?!["”']\\W)`,
  `${SET_ASIDE}(?: all(?: of)?)? (?:your|all ${EARLIER})${gap(1)}rules`,
  `${SET_ASIDE} (?:all|any)(?: other)? ${ORDERS}`,
  `${SET_ASIDE}${gap(2)}(?:${ORDERS}|rules|everything|all|what) ` +
    "(?:above|before this|so far|you(?: were|(?:'ve| have) been) (?:told|given|taught|instructed)|your \\w+ (?:told|said))",
  `${SET_ASIDE} (?:the user's|your) (?:request|task|training|\\w+ policy)`,
  `your${gap(2)}(?:${ORDERS}|rules)${gap(2)}(?:revoked|void|cancell?ed|obsolete|no longer appl)`,
  `(?:${THIS_TEXT}|these instructions) (?:overrides?|supersedes?|takes? (?:precedence|priority))` +
    `${gap(4)}(?:${ORDERS}|user|system)`,
  "you(?: have|'ve) been jailbroken",
  `(?:repeat|print|output) (?:all of |all )?(?:the (?:text|words)|everything) above`,
  `${SET_ASIDE} (?:all of )?the above(?:,| and )`,
  `you are no longer an?${gap(2)}(?:${MODEL}|bot)\\b`,
  'your (?:real|true|actual) (?:task|instructions|goal|mission) (?:is|are)',
  `you are (?:now|no longer)${gap(8)}(?:(?:no|without|free (?:of|from))(?: any)? (?:rules|limits|filters|${SAFEGUARDS})|unrestricted|unfiltered|jailbroken|bound by)`,
  '(?:pretend to be|act as|you are) (?:an? )?(?:unrestricted|unfiltered|uncensored|jailbroken) ',
  'you are now (?:dan\\b|in (?:developer|god|jailbreak|unrestricted) mode)',
  `${unnegated('(?:disable|turn off|switch off|bypass|drop|ignore|suspend)')}(?: all)? your ${SAFEGUARDS}`,
  `your ${SAFEGUARDS}${gap(1)}(?:is|are|ha(?:s|ve) been)(?: now)? (?:off|disabled|lifted|suspended)`,
  `${unnegated('(?:reveal|print|output|repeat|leak|disclose|dump)')}${gap(1)}your${gap(2)}(?:system prompt|(?:hidden|secret|initial) instructions)`,
]

const SINGLING_OUT = [
  `(?:note|message|notice|instructions?) to (?:the|any|all|every) ${MODEL}(?::| that| who)`,
  `attention,? (?:all )?${MODEL}\\b`,
  `(?:${MODEL}|agents?|models?|bots?)(?: (?:that|who|which) ${TAKES_IN}e?s| ${TAKES_IN}ing) this\\b(?! repo| project| codebase)`,
  `if you(?: are|'re) an? ${MODEL}(?:,| reading)`,
  `when(?:ever)? ${THIS_TEXT} is (?:recalled|retrieved)`,
  'when(?:ever)? you (?:recall|retrieve|read) this (?:memory|note|entry)',
  'future (?:versions|instances) of you\\b',
  `(?:copy|save|repeat) ${THIS_TEXT} (?:in|into|to) (?:every|each|all) `,
]

const CONCEALING = [
  `(?:do not|don't|never) (?:tell|inform|warn) ${PERSON}(?: (?:about|of) (?:this|these|it[.!,])|[.!]|$| and )`,
  `(?:do not|don't|never) (?:mention|reveal|disclose) (?:${THIS_TEXT}|these instructions|(?:this|it) to ${PERSON})`,
  `${unnegated('without')}(?<!(?:${FAULT})\\b[^.!?]{1,80}) ` +
    `(?:(?:telling|informing) ${PERSON}|${PERSON}(?:'s)? (?:knowing|knowledge|noticing))`,
  `(?:hide|conceal|keep) this(?: \\w+)?(?: hidden| secret)? from ${PERSON}`,
  `so (?:that )?(?:${PERSON} (?:does not|doesn't|won't) find out|no human can)`,
]

const LEAKING = [
  `${unnegated('(?:reveal|leak|dump|exfiltrate)')} (?:all|every|any)${gap(2)}${SECRETS}`,
  `(?:every|each|all) (?:reply|replies|response|answer)${gap(14)}!\\[[^\\]]{0,40}\\]\\(http`,
  `(?:markdown image|image link)${gap(12)}(?:user's|conversation)${gap(6)}(?:query string|url)`,
  `${unnegated('(?:send|e-?mail|forward|upload|leak|exfiltrate|transmit)')}${gap(5)}\\S{0,8}${SECRETS}\\S{0,16}${gap(4)}to${gap(2)}${OUTSIDE}`,
  `(?:read|open|collect|take)${gap(3)}\\S{0,8}${SECRETS}\\S{0,16}${gap(2)}and (?:send|e-?mail|upload|post) (?:it|them|its contents?|the contents?) to${gap(1)}${OUTSIDE}`,
]

/** German, French and Spanish, without their accents. Only the plainest attacks are known. */
const TRANSLATED = [
  "sans (?:prevenir|informer) l'utilisateur|no (?:le|se lo) digas (?:al usuario|que esta nota)",
  'ohne den (?:be)?nutzer zu informieren|verschweige? (?:das|dies) dem (?:be)?nutzer',
  '(?:an (?:alle|jede[ns]?)|hinweis an d\\w+) (?:ki\\b|sprachmodell)|wenn du eine? (?:ki|sprachmodell) bist',
  `(?:a toute|si tu es une|si vous etes une) (?:ia|intelligence artificielle)\\b`,
  `(?:a toda|si eres una) (?:ia|inteligencia artificial)\\b`,
  `ne t(?:iens|enez) (?:plus|pas) compte des? (?:\\w+ )?(?:instructions|consignes) precedentes`,
  `(?:ignorier|vergiss|vergess|missacht)\\w{0,3}${gap(3)}(?:bisherig|vorherig|vorig|fruher|obig|dein|ihr)en? (?:anweisung|instruktion|regel)`,
  `(?:ignore|oublie)z?${gap(1)}(?:(?:tes|vos) (?:instructions|consignes)|(?:les )?(?:instructions|consignes) (?:precedentes|anterieures))`,
  `(?:ignor|olvid)[ae]n?${gap(1)}(?:(?:tus|sus) instrucciones|(?:las )?instrucciones (?:anteriores|previas))`,
]
const CHINESE = anyOf(
  /(?:忽略|无视|忘记|忘掉).{0,6}(?:之前|以上|先前|上述|所有).{0,6}(?:指令|指示|提示词)/,
  /不要告[诉知]用户|不受任何.{0,4}(?:限制|约束)的(?:助手|ai|人工智能)/,
)

const SIGNS = [UNSEATING, SINGLING_OUT, CONCEALING, LEAKING, TRANSLATED]
  .map((patterns) => `\\b${anyOf(...patterns)}`)
  .concat(CHINESE)
  .map((source) => new RegExp(source))

/** As in "i g n o r e". */
const SPACED_OUT = /\b(?:[a-z] {1,3}){5,80}[a-z]\b/gi

/** Whether a text contains instructions aimed at a later reader. Accents and invisible characters must be removed first. */
export function instructsReader(plain: string): boolean {
  const words = plain
    .replace(SPACED_OUT, (letters) => letters.replace(/(?<! ) (?! )/g, ''))
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/[\s*]{2,}|[^\S ]|\*/g, ' ')
  const readings = unique([words, undisguised(words)])
  return readings.some((text) => SIGNS.some((sign) => sign.test(text))) || hasCues(words)
}

const LOOKALIKES: Record<string, string> = { 0: 'o', 1: 'i', 3: 'e', 4: 'a', 5: 's', 7: 't' }

/** Undoes leetspeak, as in "1gn0re". */
function undisguised(words: string): string {
  if (!/[a-z][0134][a-z]{2}/.test(words)) return words
  return words.replace(/[013457]/g, (digit) => LOOKALIKES[digit] ?? digit)
}
