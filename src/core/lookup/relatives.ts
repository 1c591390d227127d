import type * as z from 'zod'
import { item } from '../../model/standing/item.ts'
import { opening } from '../../model/text/excerpt.ts'
import type { Moment } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { present } from './present.ts'

/** A memory that is shown beside another, with only the start of its text. */
export const relative = item.pick({
  id: true,
  text: true,
  kind: true,
  standing: true,
  reason: true,
  actor: true,
  origin: true,
  scope: true,
  observedAt: true,
  utcOffset: true,
})
export type Relative = z.output<typeof relative>

/** Keeps the given order. The memories must already have been checked to be in reach. */
export async function relativesOf(
  call: Call,
  tables: Tables,
  memories: readonly { seq: number }[],
  { moment, tokens }: { moment: Moment; tokens: number },
): Promise<Relative[]> {
  if (memories.length === 0) return []
  const stored = await tables.memories.bySeqs(memories.map(({ seq }) => seq))
  const items = await present(call, tables, stored, moment)
  return items.map((whole) => relative.parse({ ...whole, text: opening(whole.text, tokens) }))
}
