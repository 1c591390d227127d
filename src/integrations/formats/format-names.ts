/** Separate from the readers, so that the command line can start without loading them. */
export const FORMAT_NAMES = [
  'markdown',
  'text',
  'pdf',
  'docx',
  'html',
  'csv',
  'jsonl',
  'server-memory',
  'mem0',
  'chatgpt',
  'claude',
  'claude-code',
  'codex',
  'openltm',
  'superlocalmemory',
] as const

export type FormatName = (typeof FORMAT_NAMES)[number]
