import type { Kind } from '../../model/memory/memory.ts'
import type { Origin } from '../../model/origin.ts'
import { readChatGpt } from './chatgpt.ts'
import { readClaude } from './claude.ts'
import { readClaudeCode } from './claude-code.ts'
import { readCodex } from './codex.ts'
import type { FormatName } from './format-names.ts'
import { readJsonLines } from './json-lines.ts'
import { readMarkdown } from './markdown.ts'
import { readMem0 } from './mem0.ts'
import { readOpenLtm } from './openltm.ts'
import { readPlainText } from './plain-text.ts'
import { proseReader } from './prose.ts'
import { readServerMemory } from './server-memory.ts'
import type { Reader } from './source.ts'
import { readSuperLocalMemory } from './superlocalmemory.ts'

export interface Format {
  read: Reader
  /**
   * The type of its entries, which decides how edits are detected: a passage by similar wording, and a
   * row by its id. Messages are never edited, and inputs are passed to the store unchanged.
   */
  holds: 'passages' | 'rows' | 'messages' | 'inputs'
  /** A file is the complete source, so entries that are missing from it are withdrawn. */
  isWhole?: true
  /** Its entries have no ids, so a `ref` such as `label#12` does not belong to this source. */
  isFlat?: true
  /** The origin of entries that state none. Default: `user`. */
  origin?: Origin
  kind?: Kind
}

export type Traits = Omit<Format, 'read'>

/** Loads a parser only for a file that needs it. */
const lazily = (load: () => Promise<Reader>): Reader =>
  async function* (file) {
    yield* (await load())(file)
  }

const NOTES = { holds: 'passages', isWhole: true, isFlat: true } as const

/** The importing user seldom wrote a document, so it gets the origin `tool` and is screened. */
const DOCUMENT = { ...NOTES, origin: 'tool', kind: 'document' } as const

export const FORMATS: Readonly<Record<FormatName, Format>> = {
  markdown: { ...NOTES, read: proseReader(readMarkdown) },
  text: { ...NOTES, read: proseReader(readPlainText) },
  pdf: { ...DOCUMENT, read: lazily(async () => (await import('./pdf.ts')).readPdf) },
  docx: { ...DOCUMENT, read: lazily(async () => (await import('./docx.ts')).readDocx) },
  html: { ...DOCUMENT, read: lazily(async () => (await import('./html.ts')).readHtml) },
  csv: { ...DOCUMENT, read: lazily(async () => proseReader((await import('./csv.ts')).readCsv)) },
  jsonl: { read: readJsonLines, holds: 'inputs' },
  'server-memory': { read: readServerMemory, holds: 'passages', isWhole: true, origin: 'agent' },
  mem0: { read: readMem0, holds: 'rows', origin: 'agent' },
  chatgpt: { read: readChatGpt, holds: 'messages' },
  claude: { read: readClaude, holds: 'messages' },
  'claude-code': { read: readClaudeCode, holds: 'messages' },
  codex: { read: readCodex, holds: 'messages' },
  openltm: { read: readOpenLtm, holds: 'rows', isWhole: true, origin: 'agent' },
  superlocalmemory: { read: readSuperLocalMemory, holds: 'rows', isWhole: true, origin: 'agent' },
}
