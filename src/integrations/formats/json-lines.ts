import { isRefusal } from '../../model/errors.ts'
import { memoryInput } from '../../model/memory-input.ts'
import type { SourceRecord } from './source.ts'
import { readWrittenTime } from './written-time.ts'

const bare = (name: string): string => name.replace(/[\s_-]/g, '').toLowerCase()

/** `observed_at` and `Text` are the fields that they look like. */
const FIELDS = new Map(Object.keys(memoryInput.shape).map((name) => [bare(name), name]))

const TIMES = new Set(['observedAt', 'validFrom', 'validUntil'])
const CHOICES = new Set(['kind', 'origin'])

/** One `MemoryInput`, or one string, on each line. */
export async function* readJsonLines(lines: AsyncIterable<string>): AsyncGenerator<SourceRecord> {
  let line = 0
  for await (const text of lines) {
    line++
    // Trimming also drops the byte-order mark of a file that was appended to another.
    const json = text.trim()
    if (json === '') continue
    try {
      yield { line, input: await toInput(JSON.parse(json)) }
    } catch (error) {
      // The parser's own message quotes the line, which may hold a secret.
      if (error instanceof SyntaxError) yield { line, problem: NOT_AN_OBJECT }
      else if (isRefusal(error)) yield { line, problem: error.message }
      else throw error
    }
  }
}

const NOT_AN_OBJECT =
  'It is not one whole JSON object. Is it cut off, or spread over several lines?'

async function toInput(record: unknown): Promise<Record<string, unknown>> {
  if (typeof record === 'string') return { text: record }
  if (typeof record !== 'object' || record === null || Array.isArray(record))
    throw new SyntaxError()
  const fields = new Map<string, unknown>()
  for (const [written, value] of Object.entries(record)) {
    const known = FIELDS.get(bare(written))
    // A second spelling of a field keeps its own name, so that it is refused and not lost.
    const name = known !== undefined && !(known !== written && known in record) ? known : written
    // Tables that are saved as JSON have null or '' in their empty cells.
    if (name !== 'text' && (value === null || value === '')) continue
    fields.set(name, typeof value === 'string' ? await tidy(name, value) : value)
  }
  return Object.fromEntries(fields)
}

async function tidy(name: string, value: string): Promise<unknown> {
  if (TIMES.has(name)) return readWrittenTime(value, name)
  return CHOICES.has(name) ? value.trim().toLowerCase() : value
}
