import { hash } from 'node:crypto'
import * as z from 'zod'
import { condition } from '../facts/condition.ts'
import { canonical, type Json } from '../json.ts'
import { ORIGINS } from '../origin.ts'
import { isoTime } from '../time.ts'

const json = z.custom<Json>()

export const line = z.object({
  /** Stable for as long as the line is about the same memory, fact or pattern. */
  id: z.string(),
  text: z.string(),
  /** The memories that the line is based on. At most 50. */
  cites: z.array(z.string()),
  /** For a fact, the memories of later, weaker claims that disagree. */
  dissent: z.array(z.string()).optional(),
  /** The weakest origin among the cited memories. */
  origin: z.enum(ORIGINS),
  /** `inferred` is a pattern that an owner has accepted, and `proposed` is a pattern that is not accepted yet. */
  label: z.enum(['stale', 'contested', 'history', 'inferred', 'proposed']).optional(),
  /** For a memory, when it was said. */
  observedAt: isoTime.optional(),
  /** Minutes east of UTC for the date of `observedAt`. */
  utcOffset: z.int().optional(),
  /** For a fact or a pattern, the content of `text` as data. */
  fact: z
    .object({
      subject: z.string(),
      key: z.string(),
      value: json.optional(),
      sides: z.array(json).optional(),
      when: condition.optional(),
      unless: condition.optional(),
      /** When the value expires. For an override, `usually` is the value that applies otherwise. */
      until: isoTime.optional(),
      usually: json.optional(),
    })
    .optional(),
})
export type Line = z.output<typeof line>

const block = z.object({
  id: z.string(),
  title: z.string(),
  /** It changes when its lines do, and only then. */
  digest: z.string(),
  lines: z.array(line),
  /** For a topic, how many memories it has. */
  size: z.int().optional(),
})
export type Block = z.output<typeof block>

export const view = z.object({
  /** The id of this read's event in the audit log. */
  id: z.string(),
  title: z.string(),
  /** It changes when a block does, and only then. */
  digest: z.string(),
  /** For a page, the version of its template. */
  templateVersion: z.int().optional(),
  validAt: isoTime,
  knownAt: isoTime,
  blocks: z.array(block),
  /** The memories that any of its lines cite. */
  cites: z.array(z.string()),
  /** The lines for a prompt, framed as data, without proposed patterns. Empty if there are none. */
  text: z.string(),
  tokens: z.int(),
  /** If requested, the narrator's prose version of `text`. It is unchecked model output. */
  prose: z.string().optional(),
  /** Whether a limit or the token budget left something out. */
  truncated: z.boolean(),
  /** What was unavailable: `narrator`, or `page:NAME` for a page that a block includes. */
  degraded: z.array(z.string()),
})

/**
 * Content derived from memories and facts, with citations. A view is built at each read and never stored:
 * checking a stored view against both times and the current rules would read as much, and this leaves
 * nothing to invalidate or erase.
 */
export type View = z.output<typeof view>

export type DraftBlock = Omit<Block, 'digest'>

/** A view before it is fitted to a budget. */
export interface Content extends Pick<View, 'title' | 'templateVersion'> {
  blocks: DraftBlock[]
}

export function digestOf(content: Json | object): string {
  return hash('sha256', canonical(content), 'hex').slice(0, 16)
}
