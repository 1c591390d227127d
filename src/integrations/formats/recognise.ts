import { extname } from 'node:path'
import { AsknownError } from '../../model/errors.ts'
import { partsOf } from './chat-archive.ts'
import { Fields } from './fields.ts'
import type { FormatName } from './format-names.ts'
import { firstObjectOf } from './json-values.ts'
import type { SourceFile } from './source-file.ts'

const OPENS_LIKE_JSON = /^(?:\{|\[\s*(?:\{|\]\s*$|$))/

/** Fields that identify a format. They cannot match inside a JSON string, where quotes are escaped. */
const TELLS: readonly [FormatName, RegExp][] = [
  ['codex', /"type"\s*:\s*"(?:session_meta|response_item|event_msg|turn_context)"/i],
  ['chatgpt', /"(?:mapping|current_?node)"\s*:/i],
  ['claude', /"chat_?messages"\s*:/i],
  ['mem0', /"memory"\s*:\s*"|"results"\s*:\s*\[|^\[\s*\]\s*$/i],
  ['server-memory', /"type"\s*:\s*"\s*(?:entity|relation)\s*"/i],
  ['claude-code', /"(?:sessionId|parentUuid|leafUuid)"\s*:|"type"\s*:\s*"(?:user|assistant)"/i],
]

/** Files that are easily mistaken for an importable format. */
const MISTAKEN: readonly [RegExp, string][] = [
  [
    /^# Memories\s+## \d{4}-\d\d-\d\d [a-z]+ m\w{15}\s/,
    'This export is for people to read: what is private or no longer true would come back as a current note. ' +
      'Import one in JSON Lines, or add --format markdown.',
  ],
  [
    /^(?:\p{Cc}\uFFFD|age-encryption\.org\/)/u,
    'The file is compressed or encrypted. Unpack it, or if it is a backup, use "asknown restore".',
  ],
  [/^\uFFFD{2}(?:.\0|\0.)/s, 'The file is UTF-16, and not UTF-8. Save it as UTF-8.'],
  [
    /^\uFFFD{1,2}\p{Cc}.{1,3}\p{Cc}\uFFFD\0/u,
    'The file is encrypted, or in an old format of Office. Save it with no password, as .docx, PDF or CSV.',
  ],
  [/^\{\\rtf/, 'The file is RTF. Save it as .docx or as plain text.'],
]

const BY_EXTENSION: Readonly<Record<string, FormatName>> = {
  '.md': 'markdown',
  '.markdown': 'markdown',
  '.mdc': 'markdown',
  '.mdx': 'markdown',
  '.pdf': 'pdf',
  '.docx': 'docx',
  '.html': 'html',
  '.htm': 'html',
  '.xhtml': 'html',
  '.csv': 'csv',
  '.tsv': 'csv',
  '.rst': 'text',
  '.txt': 'text',
  '.text': 'text',
  '.jsonl': 'jsonl',
  '.ndjson': 'jsonl',
  '.json': 'jsonl',
}

const WORD = /word\/(?:document|_rels)/
const OTHER_OFFICE = /xl\/work|ppt\/|mimetypeapplication\//
const HTML = /^(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*)*<(?:!doctype html|html|head|body)[\s>]/i

/** Whether to import a file that was found in a folder. Most JSON files in a folder are not exports. */
export function isImportable(name: string): boolean {
  return formatByName(name) !== undefined && !/\.json$/i.test(name)
}

export const formatByName = (name: string): FormatName | undefined =>
  BY_EXTENSION[extname(name).toLowerCase()]

/** Detects a file's format from its content. The file name decides only if the content is ambiguous. */
export async function recognise(file: SourceFile, name: string): Promise<FormatName> {
  const named = formatByName(name)
  if (file.isDatabase) return ofDatabase(file)
  if (file.isZip) return named === 'docx' || WORD.test(file.head) ? 'docx' : ofZip(file)
  if (file.isPdf) return 'pdf'
  const [, mistake] = MISTAKEN.find(([opening]) => opening.test(file.head)) ?? []
  if (mistake) throw new AsknownError('INVALID_INPUT', mistake)
  if (named === 'pdf' || named === 'docx' || named === 'csv') return named
  if (HTML.test(file.head)) return 'html'
  if (named !== 'jsonl' && !OPENS_LIKE_JSON.test(file.head)) return named ?? 'markdown'
  const firstLine = new Fields(firstObjectOf(file))
  if (firstLine.get('text') !== undefined) return 'jsonl'
  return byTells(file) ?? named ?? 'jsonl'
}

/** The earliest match wins, since a later one may be inside a record's data. */
function byTells({ head }: SourceFile): FormatName | undefined {
  return TELLS.map(([format, tell]) => ({ format, at: head.search(tell) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at)[0]?.format
}

async function ofZip(file: SourceFile): Promise<FormatName> {
  if (OTHER_OFFICE.test(file.head))
    throw new AsknownError(
      'INVALID_INPUT',
      'This kind of document is not read. Save it as PDF, .docx or CSV.',
    )
  for await (const { open } of partsOf(file)) {
    const part = await open()
    await part.close()
    const format = byTells(part)
    if (format === 'chatgpt' || format === 'claude') return format
  }
  return 'chatgpt'
}

function ofDatabase(file: SourceFile): FormatName {
  const database = file.database()
  if (database.tables.includes('atomic_facts')) return 'superlocalmemory'
  const columns = database.columnsOf('memories')
  if (columns.includes('content') && columns.includes('category')) return 'openltm'
  const cause = 'The database is not one of OpenLTM or of SuperLocalMemory.'
  throw new AsknownError('INVALID_INPUT', `${cause} Export its memories as JSON Lines.`)
}
