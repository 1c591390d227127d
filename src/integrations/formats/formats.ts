import { extname } from 'node:path'
import { readJsonLines } from './json-lines.ts'
import type { Line } from './lines.ts'
import { readMarkdown } from './markdown.ts'
import { readPlainText } from './plain-text.ts'
import { proseReader } from './prose.ts'
import type { Reader, SourceRecord } from './source.ts'

export const READERS = {
  markdown: proseReader(readMarkdown),
  text: proseReader(readPlainText),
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
export async function* readByOpening(lines: AsyncIterable<Line>): AsyncGenerator<SourceRecord> {
  const rest = lines[Symbol.asyncIterator]()
  const opening: Line[] = []
  for (let next = await rest.next(); !next.done; next = await rest.next()) {
    opening.push(next.value)
    if (String(next.value).trim() !== '') break
  }
  async function* again(): AsyncGenerator<Line> {
    yield* opening
    yield* { [Symbol.asyncIterator]: () => rest }
  }
  const isJson = /^\s*(?:\{|\[\s*(?:\{|$))/.test(String(opening.at(-1)))
  yield* READERS[isJson ? 'jsonl' : 'markdown'](again())
}
