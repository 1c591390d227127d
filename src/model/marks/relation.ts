import * as z from 'zod'
import { ORIGINS } from '../origin.ts'
import { isoTime, type Moment, toIso } from '../time.ts'
import { isLink, isLive, LINKS, type Mark, natureOf } from './marks.ts'

export const RELATION_TYPES = [...LINKS, 'supersedes'] as const
export type RelationType = (typeof RELATION_TYPES)[number]

/** Only the store creates a `repeats` relation, but an owner can end it like any other. */
export const ENDABLE_TYPES = [...RELATION_TYPES, 'repeats'] as const

/** It reads as a sentence: `from` depends on `to`. */
export const relation = z.object({
  from: z.string(),
  type: z.enum(RELATION_TYPES),
  to: z.string(),
  /** Who asserted it, or whose write it was inferred from. */
  actor: z.string().optional(),
  origin: z.enum(ORIGINS),
  inferred: z.boolean(),
  recordedAt: isoTime,
})
export type Relation = z.output<typeof relation>

/** The relation that a mark implies. A replacement that is only proposed appears as `contradicts`. */
export function relationOf(mark: Mark, moment: Moment): Relation | undefined {
  const { type, memory, other, actor, origin, question } = mark
  const isRelation = ['link', 'change', 'proposal'].includes(natureOf(mark))
  if (other === undefined || !isRelation || !isLive(mark, moment)) return undefined
  const made = { actor, origin, inferred: type === 'conflict', recordedAt: toIso(mark.at) }
  if (isLink(type)) return { from: memory, type, to: other, ...made }
  return { from: other, type: question ? 'contradicts' : 'supersedes', to: memory, ...made }
}
