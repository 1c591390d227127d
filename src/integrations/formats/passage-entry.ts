import { parse } from 'node:path'
import type { DocumentPassage } from './blocks.ts'
import type { SourceEntry, UncheckedInput } from './source.ts'

/** Several words, a capitalised word, or a word in a script without letter case. */
const TITLE = /\p{L}[\s_-]+\p{L}|^\p{Lu}\p{Ll}|^\p{Lo}/u

/** These say what a file is for, and not what it is about. */
const GENERIC = /\b(?:notes?|copy|readme|index|untitled|claude|agents|memory|rules|instructions)\b/i

/** The name of a file, if that reads as the title of a note, as `Glaze Supplier.md` does. */
export function titleOfFile(file: string): string | undefined {
  const { name } = parse(file)
  return TITLE.test(name) && !GENERIC.test(name) ? name : undefined
}

interface Setting {
  /** The document's title, if its headings do not give it. */
  title?: string | undefined
  /** Appended to the line of headings. */
  remark?: string
  page?: number
}

/** Builds an entry from a passage, prefixed with one line that lists its headings. */
export function entryOf(
  { text, line, outline, introduction }: DocumentPassage,
  { title, remark = '', page }: Setting = {},
  fields: UncheckedInput = {},
): SourceEntry {
  const headings = [title === outline[0] ? '' : title, ...outline].filter(Boolean)
  const context = [...headings, introduction]
    .filter(Boolean)
    .join(' > ')
    .replace(/\s*\n\s*/g, ' ')
  // An introduction such as "Never:" is part of the statement.
  const isApart = headings.length > 0 && introduction === ''
  return {
    at: line ?? (page === undefined ? 'a passage' : `page ${page}`),
    input: {
      ...fields,
      text: context ? `${context}${remark}\n${text}` : text,
      metadata: { ...(isApart && { headings: true }), ...(page !== undefined && { page }) },
    },
  }
}
