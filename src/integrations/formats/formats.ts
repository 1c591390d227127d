import type { Origin } from '../../model/origin.ts'
import { readChatGpt } from './chatgpt.ts'
import { readClaude } from './claude.ts'
import { readClaudeCode } from './claude-code.ts'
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
  /** Its entries say what is known of users, so they are read for their profiles. */
  isOfUsers?: true
  /** Of the entries that do not say whose word they are. Default: `user`. */
  origin?: Origin
}

export type Traits = Omit<Format, 'read'>

export const FORMATS: Readonly<Record<FormatName, Format>> = {
  markdown: { read: proseReader(readMarkdown), holds: 'passages', isWhole: true, isFlat: true },
  text: { read: proseReader(readPlainText), holds: 'passages', isWhole: true, isFlat: true },
  jsonl: { read: readJsonLines, holds: 'inputs' },
  'server-memory': { read: readServerMemory, holds: 'passages', isWhole: true, origin: 'agent' },
  mem0: { read: readMem0, holds: 'rows', origin: 'agent', isOfUsers: true },
  chatgpt: { read: readChatGpt, holds: 'messages' },
  claude: { read: readClaude, holds: 'messages' },
  'claude-code': { read: readClaudeCode, holds: 'messages' },
  openltm: { read: readOpenLtm, holds: 'rows', isWhole: true, origin: 'agent' },
  superlocalmemory: { read: readSuperLocalMemory, holds: 'rows', isWhole: true, origin: 'agent' },
}
