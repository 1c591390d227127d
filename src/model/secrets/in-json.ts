import { parses } from '../text/json-text.ts'
import { kindNamed } from './assignments.ts'
import { markFor, merged, type SecretMatch, withMarks } from './match.ts'

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`

/** In a text that is known to be JSON: a string or a number, and the colon after it if it is a name. */
const LEAF = new RegExp(String.raw`(${STRING}|-?\d[\d.eE+-]*)(?=(\s*:)?)`, 'g')
const STRING_OR_DELIMITER = new RegExp(String.raw`${STRING}|[,[\]}]`, 'g')

/** Replaces JSON delimiters with white space of the same length, so that a secret cannot run past its value. */
export function withValuesApart(json: string): string {
  return json.replace(STRING_OR_DELIMITER, (found) =>
    found.length > 1 ? found : found === '[' ? ' ' : '\n',
  )
}

/**
 * Redacts a JSON text while keeping it valid, with its layout and field names. Only a finding that starts inside a
 * value counts. A field name that contains a finding, and a string whose escapes could hide one, are decoded and passed
 * to `redact`. `markOf` returns the placeholder for a value that is a secret because of its field's name.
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
  /** Under a name such as `password`, one finding redacts the whole value, and all later values of a list. */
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
  // A number is replaced whole, and so is a string if the redaction would split an escape.
  return leaf.startsWith('"') && parses(marked) ? marked : `"${markFor(findings[0].kind)}"`
}
