import { extname } from 'node:path'
import { readJsonLines } from './json-lines.ts'
import { readMarkdown } from './markdown.ts'
import { readPlainText } from './plain-text.ts'
import type { Reader } from './source.ts'

export const READERS = {
  markdown: readMarkdown,
  text: readPlainText,
  jsonl: readJsonLines,
} satisfies Record<string, Reader>

export type Format = keyof typeof READERS

const BY_EXTENSION: Readonly<Record<string, Format>> = {
  '.md': 'markdown',
  '.markdown': 'markdown',
  '.mdc': 'markdown',
  '.txt': 'text',
  '.text': 'text',
  '.jsonl': 'jsonl',
  '.ndjson': 'jsonl',
  '.json': 'jsonl',
}

export function formatOfFile(path: string): Format | undefined {
  return BY_EXTENSION[extname(path).toLowerCase()]
}

/** For input with no name to go by: JSON Lines if it opens like JSON, and otherwise Markdown. */
export async function* readByOpening(
  lines: AsyncIterable<string>,
): ReturnType<typeof readMarkdown> {
  const rest = lines[Symbol.asyncIterator]()
  const opening: string[] = []
  for (let next = await rest.next(); !next.done; next = await rest.next()) {
    opening.push(next.value)
    if (next.value.trim() !== '') break
  }
  async function* again(): AsyncGenerator<string> {
    yield* opening
    yield* { [Symbol.asyncIterator]: () => rest }
  }
  const isJson = /^\s*(?:\{|\[\s*(?:\{|$))/.test(opening.at(-1) ?? '')
  yield* (isJson ? readJsonLines : readMarkdown)(again())
}
