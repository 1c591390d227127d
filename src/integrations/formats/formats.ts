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
   * What its entries are. An edited passage is known by its wording, and an edited row by its id.
   * Messages are never edited, and inputs go to the store as they were written.
   */
  holds: 'passages' | 'rows' | 'messages' | 'inputs'
  /** A file is all of its source, so what it no longer has is gone. */
  isWhole?: true
  /** Its entries have no ids, so a `ref` that goes on from its label is not one of its own. */
  isFlat?: true
  /** Of the entries that do not say whose word they are. Default: `user`. */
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

/** Whoever imports one has seldom written it, so it is screened, and is not their word. */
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
