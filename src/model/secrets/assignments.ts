import { anyOf } from '../text/any-of.ts'
import { isKeyword, isReference, looksRandom } from './look.ts'
import type { SecretMatch } from './match.ts'

const PASSWORD = anyOf(/pass(?:word|wd|phrase|code)/, /_pass/, /_pw/, /pwd/)
const KEY = /(?:api|access|secret|private|signing|encryption|master|account)[ _-]?key(?:_base)?/
/** Excludes the kinds of token that are not secrets. */
const TOKEN =
  /token(?<!(?:design|idempotency|page|next|continuation|unexpected|[be]os|pad)[ _-]?token)/
/** Skips a redaction placeholder such as `[REDACTED:password]`, which also ends in a secret's name. */
const NOT_A_MARK = /(?!(?<=REDACTED:[\w-]{1,40})\])/.source
const NAME =
  anyOf(`(?<password>${PASSWORD})`, KEY, /secret/, `(?<vague>${anyOf(TOKEN, /credentials?/)})`) +
  NOT_A_MARK

const QUOTED = /\\?(?<quote>["'`])(?<quoted>(?:\\[^\n"]|[^\\\n]){1,1024}?)\\?\k<quote>/
/** A bare value ends at white space, at a tag, or at the next parameter of a URL. */
const BARE = /(?:(?![&;][\w ]{1,40}=|<\/)\S)/.source
const LONGEST_JUDGED = 256
const REST_OF_VALUE = new RegExp(`${BARE}*`, 'y')

/** `NAME=value`, `"name": "value"`, `env["NAME"] = value`, `**Name:** value`. */
const SETTING = inOrder(
  NAME,
  /(?:\\?["'`]\]?|\*\*)?/.source,
  /(?<link>[ \t]{0,40}(?:=>|:[=-]|=(?!=)|:(?!:)|：)(?:\*\*)?[ \t]{0,40})/.source,
  anyOf(QUOTED, `(?<bare>${BARE}{1,${LONGEST_JUDGED}})`),
)

const LINKING_SIGN = /[\s"'`\]:：=,>|*-]/.source
const LINK = anyOf(
  LINKING_SIGN,
  /\b(?:is|was|to|now|value|string|str)\b/,
  /\bfor [^\n.:=]{1,40}?(?= is |:)/,
)

/** A name with a value close behind it: in a sentence, a table, a tag or a command. */
const MENTION = inOrder(
  anyOf(NAME, /(?<loose>_key|"auth)/),
  /(?<suffix>(?:_[a-z\d]{1,12}){0,2})/.source,
  `(?<link>${LINK}{1,24})`,
  `(?<bare>(?!${LINKING_SIGN})${BARE}{4,${LONGEST_JUDGED}})`,
)

function inOrder(...parts: string[]): RegExp {
  return new RegExp(parts.join(''), 'dgi')
}

const SECRET_NAME = new RegExp(`${NAME}$`, 'i')
const ABOUT_A_SECRET = /_(?:id|name|type|version|ttl|arn|ref|algorithm|prefix)$/i
const TRAILING_PUNCTUATION = /(?:\*\*)?[.,;:)\]}"'`]{0,8}$/

/** The kind of secret that a field's name indicates, if any. */
export function kindNamed(name: string): string | undefined {
  const match = SECRET_NAME.exec(name)
  return match ? kindOf(match) : undefined
}

/** Finds secrets by the name that they are assigned to. */
export function* assignments(text: string): Generator<SecretMatch> {
  yield* values(text, SETTING, isSetToSecret)
  yield* values(text, MENTION, mentionsSecret)
}

function kindOf(match: RegExpExecArray): string {
  return match.groups?.password ? 'password' : 'credential'
}

function* values(
  text: string,
  pattern: RegExp,
  isSecret: (value: string, match: RegExpExecArray) => boolean,
): Generator<SecretMatch> {
  for (let from = 0; ; ) {
    pattern.lastIndex = from
    const match = pattern.exec(text)
    if (!match) return
    const { quoted, bare = '' } = match.groups ?? {}
    const [start = 0] = match.indices?.groups?.[quoted === undefined ? 'bare' : 'quoted'] ?? []
    const value = quoted ?? bare.replace(TRAILING_PUNCTUATION, '')
    // Resume inside the value, since a value that is not a secret, such as a URL, may contain one.
    from = start
    if (value === '' || isReference(value) || !isSecret(value, match)) continue
    from = bare.length < LONGEST_JUDGED ? start + value.length : endOfValue(text, start)
    yield { kind: kindOf(match), start, end: from }
  }
}

function endOfValue(text: string, start: number): number {
  REST_OF_VALUE.lastIndex = start
  return start + (REST_OF_VALUE.exec(text)?.[0].length ?? 0)
}

/** The whole value of a setting is a secret even if it is an ordinary word. */
function isSetToSecret(value: string, match: RegExpExecArray): boolean {
  const { quoted, password, vague, link } = match.groups ?? {}
  if (quoted !== undefined) return !vague || !/^[a-z-]{1,11}$/.test(value)
  if (link === '=') return password !== undefined || !(isKeyword(value) || /^\d{1,5}$/.test(value))
  const endsLine = /[\r\n]/.test(match.input[match.index + match[0].length] ?? '\n')
  return password !== undefined && endsLine && !isKeyword(value) && !/^\d{1,3}$/.test(value)
}

function mentionsSecret(value: string, match: RegExpExecArray): boolean {
  const { password, vague, loose, suffix = '', link = '' } = match.groups ?? {}
  if (ABOUT_A_SECRET.test(suffix)) return false
  if (password && !suffix && /^\d{4,}$/.test(value)) return /is|[:=]/.test(link)
  if (!looksRandom(value) || value.length < (loose ? 20 : password ? 6 : 8)) return false
  if (loose) return /[:=]/.test(link) && /[a-z]/.test(value) && /[A-Z]/.test(value)
  if (vague && /[,>|]/.test(link)) return false
  // If only a space separates name and value, require a flag, a variable name or a mixed-case value with digits.
  const isVariable = /[-_]/.test(match.input[match.index - 1] ?? '')
  return (
    /[^\s,-]/.test(link) || isVariable || [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(value))
  )
}
