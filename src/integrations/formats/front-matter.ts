import { parseDocument } from 'yaml'
import { isObject } from '../../model/json.ts'
import { Fields } from './fields.ts'

const FENCED = /^\s*---\n([\s\S]*?)\n?(?<=\n)(?:---|\.\.\.)(?=\n|$)/

/** A line such as `globs: *.ts`, which editors accept although it is invalid YAML. */
const LOOSE_FIELD = /^([\w-]+):[ \t]*(.*)$/

/** Splits a Markdown file into its front matter and its body. The body keeps its line numbers. */
export function splitFrontMatter(document: string): { matter: Fields; body: string } {
  const [whole = '', inside = ''] = FENCED.exec(document) ?? []
  const fields = fieldsIn(inside)
  if (!fields) return { matter: new Fields({}), body: document }
  return {
    matter: new Fields(fields),
    body: whole.replace(/[^\n]/g, '') + document.slice(whole.length),
  }
}

/** Undefined for prose that just happens to be between two horizontal rules. */
function fieldsIn(text: string): object | undefined {
  const parsed = parseDocument(text, { schema: 'failsafe', logLevel: 'silent' })
  const lines = text.split('\n').filter((line) => line.trim() !== '')
  const loose = lines.map((line) => LOOSE_FIELD.exec(line)?.slice(1))
  const hasAlias = /(?:^|\s)\*\S/.test(text)
  const value: unknown =
    parsed.errors.length === 0 && !hasAlias
      ? parsed.toJS()
      : loose.every(Boolean)
        ? Object.fromEntries(loose as string[][])
        : undefined
  if (!isObject(value) || Object.keys(value).length === 0) return undefined
  // "Note: the kiln must cool overnight." is YAML too, and is a sentence.
  const isSentence = ([name, one]: [string, unknown]): boolean =>
    name.split(' ').length > 3 ||
    (/^\p{Lu}/u.test(name) && typeof one === 'string' && / \S+ .*[.!?]$/.test(one))
  return Object.entries(value).every(isSentence) ? undefined : value
}
