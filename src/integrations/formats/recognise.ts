import { extname } from 'node:path'
import { AsknownError } from '../../model/errors.ts'
import { partsOf } from './chat-archive.ts'
import { Fields } from './fields.ts'
import type { FormatName } from './format-names.ts'
import { firstObjectOf } from './json-values.ts'
import type { SourceFile } from './source-file.ts'

const OPENS_LIKE_JSON = /^(?:\{|\[\s*(?:\{|\]\s*$|$))/

/** Fields that give a format away. Inside a string their quotes would be escaped. */
const TELLS: readonly [FormatName, RegExp][] = [
  ['chatgpt', /"(?:mapping|current_?node)"\s*:/i],
  ['claude', /"chat_?messages"\s*:/i],
  ['mem0', /"memory"\s*:\s*"|"results"\s*:\s*\[|^\[\s*\]\s*$/i],
  ['server-memory', /"type"\s*:\s*"\s*(?:entity|relation)\s*"/i],
  ['claude-code', /"(?:sessionId|parentUuid|leafUuid)"\s*:|"type"\s*:\s*"(?:user|assistant)"/i],
]

/** Asknown's own files that are easily taken for an export. */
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
]

const BY_EXTENSION: Readonly<Record<string, FormatName>> = {
  '.md': 'markdown',
  '.markdown': 'markdown',
  '.mdc': 'markdown',
  '.txt': 'text',
  '.text': 'text',
  '.jsonl': 'jsonl',
  '.ndjson': 'jsonl',
  '.json': 'jsonl',
}

/** A file's format by its content. Its name only settles what that leaves open. */
export async function recognise(file: SourceFile, name: string): Promise<FormatName> {
  if (file.isDatabase) return ofDatabase(file)
  if (file.isZip) return ofZip(file)
  const [, mistake] = MISTAKEN.find(([opening]) => opening.test(file.head)) ?? []
  if (mistake) throw new AsknownError('INVALID_INPUT', mistake)
  const named = BY_EXTENSION[extname(name).toLowerCase()]
  if (named !== 'jsonl' && !OPENS_LIKE_JSON.test(file.head)) return named ?? 'markdown'
  const firstLine = new Fields(firstObjectOf(file))
  if (firstLine.get('text') !== undefined) return 'jsonl'
  return byTells(file) ?? named ?? 'jsonl'
}

/** The earliest decides, since a later one may lie in a record's own data. */
function byTells({ head }: SourceFile): FormatName | undefined {
  return TELLS.map(([format, tell]) => ({ format, at: head.search(tell) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at)[0]?.format
}

async function ofZip(file: SourceFile): Promise<FormatName> {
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
