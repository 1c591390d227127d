import { isPlaceholder } from './credentials.ts'
import type { Finding } from './finding.ts'

const PASSWORD_NAME = 'pass(?:word|wd|phrase|code)|_pass|_pwd?'
const KEY_NAME =
  '(?:api|access|secret|private|signing|encryption|master|account)[ _-]?key(?:_base)?'
const NAME = `(?:(?<password>${PASSWORD_NAME})|${KEY_NAME}|secret|token|credentials?)`
const SEPARATOR = String.raw`(?<separator>[ \t]{0,40}(?:=>|:=|=(?!=)|:(?!:))(?:\*\*)?[ \t]{0,40}|(?: for [^\n.:=]{1,40}?)? (?:is|was)(?: now)?:? |(?<=--[\w-]{1,40}) )`
const QUOTED = String.raw`\\?(?<quote>["'\x60])(?<quoted>(?:\\[^\n"]|[^\\\n]){1,1024}?)\\?\k<quote>`
const ASSIGNMENT = new RegExp(
  String.raw`${NAME}(?:\\?["'\x60]|\*\*)?${SEPARATOR}(?:${QUOTED}|(?<bare>\S+))`,
  'dgi',
)

const SECRET_NAME = new RegExp(`${NAME}$`, 'i')
const TRAILING_PUNCTUATION = /(?<![.,;:)\]}"'`])[.,;:)\]}"'`]+$/
const NEXT_PARAMETER = /[&;]\w+=/
const CODE_OR_SETTING =
  /^(?:[\w.$]+[([]|[{[(]$|(?:this|self|env|req|config|settings)\.|\d{1,3}$|(?:true|false|null|nil|none|undefined|string|str|required|optional|await|new)$)/i
const UNLIKE_A_WORD = /^(?=.{6}).*(?:[\d@#$%^&*+]|!.|[a-z][A-Z][a-z]?[A-Z])/
const QUANTITY =
  /^\d+[-+]?(?:[a-z]{1,2}|bits?|bytes?|chars?|characters?|digits?|min\w*|hours?|days?)$/i

/** The kind of secret that a field with this name holds, if it is named for one. */
export function kindNamed(name: string): string | undefined {
  const match = SECRET_NAME.exec(name)
  return match ? kindOf(match) : undefined
}

function kindOf(match: RegExpExecArray): string {
  return match.groups?.password ? 'password' : 'credential'
}

/** Secrets that their name gives away: `DB_PASSWORD=…`, `"apiKey": "…"`, `the password is …`. */
export function* assignments(text: string): Generator<Finding> {
  const pattern = new RegExp(ASSIGNMENT)
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const { quoted, bare = '' } = match.groups ?? {}
    const [start = 0] = match.indices?.groups?.[quoted === undefined ? 'bare' : 'quoted'] ?? []
    const value = quoted ?? bare.split(NEXT_PARAMETER, 1).join().replace(TRAILING_PUNCTUATION, '')
    const end = start + value.length
    if (value && !isPlaceholder(value) && isSecret(value, match)) {
      yield { kind: kindOf(match), start, end }
    }
    pattern.lastIndex = Math.max(end, match.index + 1)
  }
}

function isSecret(value: string, match: RegExpExecArray): boolean {
  const { quoted, password, separator = '' } = match.groups ?? {}
  const inProse = !/[=:]/.test(separator)
  if (quoted !== undefined) return !inProse || password !== undefined || UNLIKE_A_WORD.test(value)
  if (CODE_OR_SETTING.test(value) && !(password && separator === '=')) return false
  if (separator === '=') return true
  if (QUANTITY.test(value) || value.includes('://')) return false
  if (UNLIKE_A_WORD.test(value) || (password && /^\d{4,}$/.test(value))) return true
  // An ordinary word is a secret only as a setting's whole value: `password: swordfish`.
  const next = match.input[match.index + match[0].length] ?? '\n'
  return !inProse && password !== undefined && /[\r\n]/.test(next)
}
