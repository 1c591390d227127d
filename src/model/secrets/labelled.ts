import { type Folded, fold } from './folded.ts'
import { PASSWORD, PERHAPS_PASSWORD, PIN, SECURITY_CODE } from './labels.ts'
import {
  CHANGE,
  COPULA,
  FILLER,
  JOINED_COPULA,
  LOCAL_COPULA,
  OWNER,
  POSSESSIVE,
  PREPOSITION,
  REMARK,
  TOWARDS,
} from './links.ts'
import { isReference } from './look.ts'
import type { SecretMatch } from './match.ts'
import { isSecret, type LabelTie, type SecretCandidate, type SecretLabel } from './values.ts'

// From each label, a scan reads a bounded number of bounded words. So it is linear in the text.

/** Scripts in which a word may touch the next one, or its particle. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}\p{sc=Thai}\u3099\u309Aー`
const SPACED_LETTER = new RegExp(String.raw`(?![${UNSPACED}])\p{L}`, 'u')

const TAKES_A_SPACE = new RegExp(`[^${UNSPACED}]$`, 'u')

const LABELS = `(?<code>${SECURITY_CODE})|(?<pin>${PIN})|(?<password>${PASSWORD})|${PERHAPS_PASSWORD}`
const NOT_IN_A_WORD = '(?!(?<=[a-zа-яα-ω])[a-zа-яα-ω])'
const LABEL = new RegExp(`(?:${LABELS})${NOT_IN_A_WORD}`, 'g')
/** Detects a label inside a redaction placeholder, such as `[REDACTED:password]`. */
const IN_A_MARK = /\[redacted:[\w-]*$/
const PASSWORD_AT_END = new RegExp(`${PASSWORD}$`)

const MOST_WORDS = 10
/** How many words may say what a secret is for: as in "mot de passe admin", and after "for". */
const WORDS_OF_A_NAME = 2
const WORDS_OF_A_PHRASE = 4
const LONGEST_VALUE = 256
/** How many characters of context are read on each side of a label. */
const NEARBY = 48

const LABEL_END = /(?:\\?["'`»”」)]\]?(?![a-z])|\*\*)?/y
const GAP =
  /[ \t]{0,40}(?:(?<sign>=>|:[=-](?=\S)|:=|[:=>]|[-—→](?=\s)|—)(?:\*\*)?[ \t]{0,40}(?:(?:\r?\n|(?:\\r)?\\n)[ \t]{0,40})?)?/y
const QUOTED = /\\?["'`„“‘«「『] ?(?<inner>[^\n]{1,256}?) ?\\?["'`“”»」』](?![a-z\d])/dy
/** A run of characters of an unspaced script. A leading "is" is matched alone, since a value may follow directly. */
const RUN = new RegExp(`[は是]|[${UNSPACED}]{1,64}`, 'uy')
const RUN_WITH_DIGITS = new RegExp(
  String.raw`[${UNSPACED}]{1,12}[a-z]{0,12}\d{2,12}[!-+a-z\d]{0,12}`,
  'uy',
)
const BARE_CHARACTER = String.raw`(?:(?![&;][a-z_]{1,40}=|</|,[${UNSPACED}]|(?<=[${UNSPACED}]),)[^\s${UNSPACED}])`
const BARE = new RegExp(`${BARE_CHARACTER}{1,${LONGEST_VALUE}}`, 'uy')
const WORD = new RegExp(`,|(?:(?![:=])${BARE_CHARACTER}){1,64}`, 'uy')
const REST_OF_VALUE = new RegExp(`${BARE_CHARACTER}*`, 'uy')
const TRAILING_PUNCTUATION = /(?:\*\*)?[.,;:?()\]}"'`»”」]{0,8}$/
const ENDS_CLAUSE = /[.,;!?]$/

/** The reversed order, as in "hunter22 is my password". */
const VALUE_FIRST = new RegExp(
  String.raw`(?<![^\s"])(?<value>[^\s"]+) (?<verb>\S+) ${POSSESSIVE} $`,
  'd',
)
const CLAUSE_END = /[ \t]{0,8}(?:[.,;!)"\r\n]|$)/y

/** A label that only begins a compound, as in "the password policy" or "Passwort-Manager". */
const STARTS_COMPOUND =
  /^(?:(?:pass(?:word|wd|phrase|code)|pwd?|pin|c[a-z]{2}|sec\w* \w+)[ _-]|[a-z]+or[td][_-])/

/** Finds passwords, PINs and card security codes by the label next to them, in many languages. */
export function* labelled(written: string): Generator<SecretMatch> {
  const folded = fold(written)
  for (let from = 0; ; ) {
    LABEL.lastIndex = from
    const match = LABEL.exec(folded.text)
    if (!match) return
    from = match.index + match[0].length
    if (!match.groups?.password && !startsWord(written, folded.offsetOf(match.index))) continue
    const label = labelOf(match, written, folded)
    if (IN_A_MARK.test(label.before)) continue
    const span = new Clause(written, folded, label).value()
    if (!span) continue
    from = Math.max(from, span[1])
    yield { kind: label.kind, start: folded.offsetOf(span[0]), end: folded.offsetOf(span[1]) }
  }
}

/** Whether a field's name ends in a word for password. All of such a field's value is the secret. */
export function namesPassword(name: string): boolean {
  return PASSWORD_AT_END.test(fold(name).text)
}

/** The kind of secret that a field contains, if its name is a label for its value, as in `cvv: 123`. */
export function kindLabelled(name: string, value: string): string | undefined {
  if (value === '' || isReference(value)) return undefined
  if (namesPassword(name) && !REMARK.test(fold(value).text)) return 'password'
  const setting = `${name.slice(-NEARBY).replace(/(?<=\p{Ll})(?=\p{Lu})|[_.]/gu, ' ')}: `
  for (const { kind, start, end } of labelled(setting + value))
    if (start === setting.length && end === start + value.length) return kind
  return undefined
}

/** Whether a word starts at this offset, including inside a camel-case name such as `cardPin`. */
function startsWord(written: string, at: number): boolean {
  const [before = '', first = ''] = [written[at - 1], written[at]]
  const isInWord = SPACED_LETTER.test(before) && SPACED_LETTER.test(first)
  return !isInWord || /\p{Ll}\p{Lu}/u.test(before + first)
}

function labelOf(match: RegExpExecArray, written: string, { text, offsetOf }: Folded): SecretLabel {
  const { code, pin, password } = match.groups ?? {}
  const [start, end] = [match.index, match.index + match[0].length]
  return {
    kind: code ? 'security-code' : pin ? 'pin' : 'password',
    isCertain: password !== undefined,
    start,
    end,
    word: match[0],
    written: written.slice(offsetOf(start), offsetOf(end)),
    before: text.slice(Math.max(0, start - NEARBY), start),
    after: text.slice(end, end + NEARBY),
  }
}

type Span = readonly [start: number, end: number]

interface State {
  /** How the next word would be linked to the label. */
  link: LabelTie | undefined
  /** How many more words may say what the secret is for. */
  spare: number
}

/** Reads the words around one label, in the folded text. */
class Clause {
  readonly #written: string
  readonly #folded: Folded
  readonly #label: SecretLabel
  #at: number

  constructor(written: string, folded: Folded, label: SecretLabel) {
    this.#written = written
    this.#folded = folded
    this.#label = label
    this.#at = label.end
  }

  value(): Span | undefined {
    return this.#valueBefore() ?? this.#valueAfter()
  }

  #valueBefore(): Span | undefined {
    const { before, start } = this.#label
    const match = this.#peek(CLAUSE_END) && VALUE_FIRST.exec(before)
    const [from = 0, to = 0] = match?.indices?.groups?.value ?? []
    if (!COPULA.test(match?.groups?.verb ?? '')) return undefined
    return this.#ifSecret([start - before.length + from, start - before.length + to], 'said')
  }

  /** The label may be followed by what it is for, then by a link, and then by the value. */
  #valueAfter(): Span | undefined {
    const spare = STARTS_COMPOUND.test(this.#label.word + this.#label.after) ? 0 : WORDS_OF_A_NAME
    let state: State | undefined = { link: 'adjacent', spare }
    this.#take(LABEL_END)
    for (let count = 0; state && count < MOST_WORDS; count++) {
      if (this.#take(GAP)?.groups?.sign)
        state = { link: state.link === 'adjacent' ? 'set' : 'said', spare: 0 }
      const found = state.link && this.#valueHere(state.link)
      if (found) return found
      const word = (this.#take(RUN) ?? this.#take(WORD))?.[0]
      state = word === undefined ? undefined : this.#after(word, state)
    }
    return undefined
  }

  /** The state after one more word. Undefined if the word shows that no value follows. */
  #after(word: string, { link, spare }: State): State | undefined {
    const { word: label, before, after } = this.#label
    const isLinked = link === 'said' || link === 'set'
    if (COPULA.test(word) || JOINED_COPULA.test(word) || LOCAL_COPULA.test(`${label} ${word}`))
      return { link: 'said', spare: 0 }
    if (word === ',') return link && { link: isLinked ? link : undefined, spare: 0 }
    if (FILLER.test(word)) return { link: isLinked ? 'said' : undefined, spare }
    if (ENDS_CLAUSE.test(word)) return undefined
    if (TOWARDS.test(word) && CHANGE.test(`${before} ${after}`))
      return { link: 'changed', spare: WORDS_OF_A_PHRASE }
    if (isLinked) return undefined
    if (OWNER.test(word)) return { link: 'adjacent', spare }
    if (PREPOSITION.test(word)) return { link: undefined, spare: WORDS_OF_A_PHRASE }
    // Russian has no word for "is": "пароль от почты hunter22".
    const mayEnd = label === 'пароль' && spare > WORDS_OF_A_NAME
    return spare > 0 ? { link: mayEnd ? 'adjacent' : undefined, spare: spare - 1 } : undefined
  }

  #valueHere(link: LabelTie): Span | undefined {
    const quoted = this.#peek(QUOTED)?.indices?.groups?.inner
    if (quoted) return this.#ifSecret(quoted, link, true)
    const start = this.#at
    // Text attached directly to the label continues a name or a path, as in `PASSWORD_V2`.
    if (
      start === this.#label.end &&
      TAKES_A_SPACE.test(this.#label.word) &&
      this.#label.kind === 'password'
    )
      return undefined
    const bare = this.#peek(BARE)?.[0]
    if (bare === undefined) {
      const mixed = link !== 'adjacent' && this.#peek(RUN_WITH_DIGITS)?.[0]
      return mixed ? this.#ifSecret([start, start + mixed.length], link) : undefined
    }
    const span = this.#ifSecret(
      [start, start + bare.replace(TRAILING_PUNCTUATION, '').length],
      link,
    )
    if (!span || bare.length < LONGEST_VALUE) return span
    return [start, start + (this.#peek(REST_OF_VALUE)?.[0].length ?? 0)]
  }

  #ifSecret(span: Span, link: LabelTie, isQuoted = false): Span | undefined {
    const { text, offsetOf } = this.#folded
    const [start, end] = span
    const candidate: SecretCandidate = {
      value: text.slice(start, end),
      written: this.#written.slice(offsetOf(start), offsetOf(end)),
      after: text.slice(end, end + NEARBY),
      link,
      isQuoted,
    }
    return isSecret(candidate, this.#label) ? span : undefined
  }

  #peek(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.#at
    return pattern.exec(this.#folded.text) ?? undefined
  }

  #take(pattern: RegExp): RegExpExecArray | undefined {
    const match = this.#peek(pattern)
    this.#at += match?.[0].length ?? 0
    return match
  }
}
