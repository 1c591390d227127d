import type { Handle } from '../../core/handle/handle.ts'
import { unique } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import { EXPORT_FORMAT } from '../../model/export/record.ts'
import { firstObjectOf } from '../formats/json-values.ts'
import type { Located } from '../formats/source.ts'
import type { SourceFile } from '../formats/source-file.ts'
import { addProblem, emptyReport, type ImportReport } from './report.ts'

/** A batch is one transaction, and is held in memory. */
const BATCH = { records: 1000, characters: 2_000_000 }

const CUT_SHORT = 'This export is cut short: its last line, of the type end, is missing.'

/** Recognises an export by its header or, for a fragment, by its first record. */
export function isOwnExport(file: SourceFile): boolean {
  const { format, type, recordedAt, erasedAt } = firstObjectOf(file) ?? {}
  if (typeof format !== 'string' || !format.startsWith('asknown-export/'))
    return (
      ['memory', 'key', 'erased'].some((one) => one === type) &&
      (recordedAt ?? erasedAt) !== undefined
    )
  if (format === EXPORT_FORMAT) return true
  throw new AsknownError('INVALID_INPUT', 'A newer release wrote this export. Upgrade Asknown.')
}

/** An export's records have their own scopes, authors and times, so no defaults apply. */
export async function importOwnExport(
  memory: Handle,
  lines: AsyncIterable<Located<unknown>>,
  dryRun: boolean,
): Promise<ImportReport> {
  const report = emptyReport('export', dryRun)
  let batch: Extract<Located<unknown>, { value: unknown }>[] = []
  let characters = 0
  /** The line of an export header whose `end` record has not been seen yet. */
  let unended: Located<unknown>['at'] | undefined
  const flush = async (): Promise<void> => {
    const result = await memory.import(
      batch.map(({ value }) => value),
      { dryRun },
    )
    for (const count of ['stored', 'duplicates', 'redated', 'erased'] as const)
      report[count] += result[count]
    for (const { position, message } of result.refused)
      addProblem(report, { at: batch[position]?.at ?? 0, problem: message })
    report.redacted = unique([...report.redacted, ...result.redacted]).sort()
    batch = []
    characters = 0
  }
  for await (const line of lines) {
    if ('problem' in line) {
      addProblem(report, line)
      continue
    }
    const { type } = Object(line.value)
    if (type === 'export') unended ??= line.at
    if (type === 'end') unended = undefined
    characters += JSON.stringify(line.value).length
    if (batch.push(line) === BATCH.records || characters >= BATCH.characters) await flush()
  }
  await flush()
  if (unended !== undefined) addProblem(report, { at: unended, problem: CUT_SHORT })
  return report
}
