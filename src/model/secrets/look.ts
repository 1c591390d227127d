import { anyOf } from '../text/any-of.ts'

// Heuristics on a value's form, which decide whether the text after "password" or "token" is a secret.

/** A reference to a secret, such as `$TOKEN` or `<password>`, is not one. */
const PLACEHOLDER = new RegExp(
  `^${anyOf(
    /\$[A-Z_]+$|\$[({]|%\w+%$/, // a shell's variable
    /<\/?[A-Za-z_ -]+>?$|\{[{\w]+\}+$/, // a template's slot
    /\[?REDACTED|(?:your|YOUR)[_-]|[*x.…]+$/,
    /process\.env|os\.(?:environ|getenv)/,
  )}`,
)

const CODE = /^(?:[\w.$]+[([]|[{[(|>][-+]?$|(?:this|self|env|req|config|settings)\.)/
const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|string|str|required|optional|await|new|\w*password)$/i
const LOCATION = /:\/\/|^(?:~|\.\.?)\/|^(?:\/[a-z\d_.-]+){2,}\/?$/
const MEASURE =
  /^v?\d[\d.]*[-+]?(?:[a-z]{1,2}|bits?|bytes?|chars?|characters?|digits?|min\w*|hours?|days?)$/i
const TECHNIQUE =
  /^(?:base|sha|md|aes|rsa|argon|pbkdf|utf|oauth|ed|[ehr]s)-?\d+[a-z]{0,2}(?:-[a-z]+)*$/i
const NUMBERED_NAME = /^[a-z]+(?:-[a-z]+)+-\d{1,3}$/

export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value)
}

/** Code that fetches a secret, or the location where a secret is kept. */
export function isReference(value: string): boolean {
  return isPlaceholder(value) || CODE.test(value) || LOCATION.test(value)
}

export function isKeyword(value: string): boolean {
  return KEYWORD.test(value)
}

/** Whether a value has letters mixed with digits, symbols or odd capitals, and is not a technical term. */
export function looksRandom(value: string): boolean {
  return (
    /[a-z]/i.test(value) &&
    /[\d@#$%^&*+]|!.|[a-z][A-Z][a-z]?[A-Z]/.test(value) &&
    !isTechnicalTerm(value)
  )
}

/** Such as `256-bit`, `argon2id` or `prod-db-1`. */
export function isTechnicalTerm(value: string): boolean {
  return [MEASURE, TECHNIQUE, NUMBERED_NAME].some((ordinary) => ordinary.test(value))
}
