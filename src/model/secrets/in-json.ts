import { parses } from '../text/json-text.ts'
import { kindNamed } from './assignments.ts'
import { markFor, merged, type SecretMatch, withMarks } from './match.ts'

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`

/** In a text that is known to be JSON: a string or a number, and the colon after it if it is a name. */
const LEAF = new RegExp(String.raw`(${STRING}|-?\d[\d.eE+-]*)(?=(\s*:)?)`, 'g')
const STRING_OR_DELIMITER = new RegExp(String.raw`${STRING}|[,[\]}]`, 'g')

/** Of the same length, with white space for its delimiters, so that a secret ends with its value. */
export function withValuesApart(json: string): string {
  return json.replace(STRING_OR_DELIMITER, (found) =>
    found.length > 1 ? found : found === '[' ? ' ' : '\n',
  )
}

/**
 * Takes secrets out of JSON so that it stays JSON, with its layout and its names. Only a finding that
 * begins in a value counts. A name that has one, and a string whose escapes could hide one, go through
 * `redact` as the text that they stand for. `markOf` gives the mark for a value that its name gives away.
 */
export function redactJsonText(
  json: string,
  findings: readonly SecretMatch[],
  redact: (text: string) => string,
  markOf: (name: string, value: string) => string | undefined,
): string {
  const waiting = findings.toSorted((a, b) => b.start - a.start)
  let open: SecretMatch[] = []
  let isSecretName = false
  let name = { leaf: '""', end: 0 }
  /** Under a name such as `password`, the first finding speaks for the whole value, or list of them. */
  let first: SecretMatch | undefined

  return json.replace(LEAF, (leaf, _, colon: string | undefined, at: number) => {
    const passed = waiting.splice(
      waiting.findLastIndex(({ start }) => start >= at + leaf.length) + 1,
    )
    const begun = passed.filter(({ start }) => start >= at).reverse()
    if (colon !== undefined) {
      isSecretName = kindNamed(leaf.slice(1, -1)) !== undefined
      first = undefined
      name = { leaf, end: at + leaf.length + colon.length }
      return begun.length > 0 || leaf.includes('\\') ? asText(leaf, redact) : leaf
    }
    open = merged([...open.filter(({ end }) => end > at), ...begun])
    first ??= open[0]
    if (first && isSecretName) return `"${markFor(first.kind)}"`
    const clean = withoutFindings(leaf, at, open)
    const isNamed = name.end > 0 && /^\s*$/.test(json.slice(name.end, at))
    const mark = isNamed && markOf(JSON.parse(name.leaf), String(JSON.parse(leaf)))
    name.end = 0
    if (mark) return `"${mark}"`
    return clean.includes('\\') ? asText(clean, redact) : clean
  })
}

function asText(string: string, redact: (text: string) => string): string {
  const text: string = JSON.parse(string)
  const redacted = redact(text)
  return redacted === text ? string : JSON.stringify(redacted)
}

function withoutFindings(leaf: string, at: number, findings: readonly SecretMatch[]): string {
  if (!findings[0]) return leaf
  const betweenQuotes = findings.map(({ kind, start, end }) => ({
    kind,
    start: Math.max(start - at, 1),
    end: Math.min(end - at, leaf.length - 1),
  }))
  const marked = withMarks(leaf, betweenQuotes)
  // A number goes whole, and so does a string if the cut would split an escape.
  return leaf.startsWith('"') && parses(marked) ? marked : `"${markFor(findings[0].kind)}"`
}
