import type { Handle } from '../../../core/handle/handle.ts'
import type { Relative } from '../../../core/lookup/relatives.ts'
import type { ChangeResult } from '../../../core/marks/outcome.ts'
import type { WriteResult } from '../../../core/write/results.ts'
import type { MemoryInput } from '../../../model/memory/memory-input.ts'
import { statusInWords, waits } from '../../../model/standing/standing.ts'
import { parseIso, toIso } from '../../../model/time.ts'
import { describeBriefly, describeItem, indented, paragraph } from './describe.ts'
import { describeWriter } from './describe-governance.ts'

export function describeChange({ id, writer, ...status }: ChangeResult): string {
  return paragraph(
    `${id} is ${statusInWords(status)}.`,
    writer !== undefined && describeWriter(writer),
  )
}

/** Remarks on a write: what was redacted, whether the memory is in effect, and what it seems to contradict. */
export async function remarksOn(
  { id, redacted, conflicts, repeats, writer, ...status }: WriteResult,
  { validFrom, observedAt }: MemoryInput,
  memory: Handle,
): Promise<string> {
  const start = parseIso(String(validFrom ?? observedAt))
  const older = await Promise.all(conflicts.map((other) => memory.get(other)))
  return paragraph(
    redacted.length > 0 && `Redacted: ${redacted.join(', ')}.`,
    start !== undefined &&
      start > Date.now() &&
      `It is not recalled before ${toIso(start)}. A time without an offset is UTC.`,
    repeats !== undefined && `It repeats ${repeats.join(', ')}, and so cites that.`,
    status.standing !== 'current' && `It is ${statusInWords(status)}.`,
    waits(status.standing) && `To accept it: asknown review accept ${id}`,
    writer !== undefined && describeWriter(writer),
    older.length > 0 &&
      `It seems to contradict:\n${indented(older.map(describeBriefly).join('\n'))}`,
    older.length > 0 && `If that is out of date: asknown review accept ${id}`,
    older.length > 0 && `If both are true: asknown review coexist ${id}`,
  )
}

/** Omits conflicting memories, which `remarksOn` has already shown. */
export function describeNearest(
  { id, conflicts }: WriteResult,
  nearest: readonly Relative[],
): string {
  const others = nearest.filter((one) => !conflicts.includes(one.id))
  if (others.length === 0) return ''
  return paragraph(
    `The nearest earlier memories:\n${indented(others.map(describeItem).join('\n'))}`,
    `If the new memory makes one of them untrue: asknown relate ${id} supersedes ID`,
  )
}
