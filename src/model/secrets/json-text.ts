import { type Finding, markFor, withMarks } from './finding.ts'

/** A string or a number, in a text that is known to be JSON. */
const LEAF = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g
const LEAF_AND_END = new RegExp(`(${LEAF.source})[,}\\]]?`, 'g')

/** Whether a text is an object or a list in JSON, as a tool's result often is. */
export function isJsonText(text: string): boolean {
  return /^\s*[{[]/.test(text) && parses(text)
}

/** With a line's end in place of what follows each value, so that a secret in one ends there. */
export function withValuesApart(json: string): string {
  return json.replace(LEAF_AND_END, (all, leaf: string) => (all === leaf ? all : `${leaf}\n`))
}

/**
 * Takes the findings out of JSON so that it stays JSON, with its layout. Escapes can hide a secret,
 * so each string that has one also goes through `redact` as the text that it stands for.
 */
export function redactJsonText(
  json: string,
  findings: readonly Finding[],
  redact: (text: string) => string,
): string {
  let first = 0
  return json.replace(LEAF, (leaf, at: number) => {
    while ((findings[first]?.end ?? json.length) <= at) first++
    let last = first
    while ((findings[last]?.start ?? json.length) < at + leaf.length) last++
    const clean = withoutFindings(leaf, at, findings.slice(first, last))
    if (!clean.includes('\\')) return clean
    const text: string = JSON.parse(clean)
    const redacted = redact(text)
    return redacted === text ? clean : JSON.stringify(redacted)
  })
}

function withoutFindings(leaf: string, at: number, findings: readonly Finding[]): string {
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

function parses(text: string): boolean {
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}
