import { hash } from 'node:crypto'
import * as z from 'zod'
import { condition } from '../facts/condition.ts'
import { canonical, type Json } from '../json.ts'
import { ORIGINS } from '../origin.ts'
import { isoTime } from '../time.ts'

const json = z.custom<Json>()

export const line = z.object({
  /** The same for as long as it is about the same memory, fact or pattern. */
  id: z.string(),
  text: z.string(),
  /** The memories that it rests on. At most 50. */
  cites: z.array(z.string()),
  /** For a fact, the memories of later, weaker claims that disagree. */
  dissent: z.array(z.string()).optional(),
  /** The weakest behind it. */
  origin: z.enum(ORIGINS),
  /** `inferred` is a pattern that an owner has accepted, and `proposed` one that none has yet. */
  label: z.enum(['stale', 'contested', 'history', 'inferred', 'proposed']).optional(),
  /** For a memory, when it was said. */
  observedAt: isoTime.optional(),
  /** As in an item. */
  utcOffset: z.int().optional(),
  /** For a fact or a pattern, what `text` spells out. */
  fact: z
    .object({
      subject: z.string(),
      key: z.string(),
      value: json.optional(),
      sides: z.array(json).optional(),
      when: condition.optional(),
      unless: condition.optional(),
      /** When the value runs out, and for an override, the value under it. */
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
  /** Of all its lines. */
  cites: z.array(z.string()),
  /** The lines for a prompt, framed as data, without proposed patterns. Empty if there are none. */
  text: z.string(),
  tokens: z.int(),
  /** If it was asked for: what the narrator made of `text`. It is a model's word, and unchecked. */
  prose: z.string().optional(),
  /** Whether a limit or the token budget left something out. */
  truncated: z.boolean(),
  /** What it had to do without: `narrator`, or `page:NAME` for a page that a block names. */
  degraded: z.array(z.string()),
})

/** Something derived from memories and facts, with citations. It is built for each read. */
export type View = z.output<typeof view>

export type DraftBlock = Omit<Block, 'digest'>

/** A view before it is fitted to a budget. */
export interface Content extends Pick<View, 'title' | 'templateVersion'> {
  blocks: DraftBlock[]
}

export function digestOf(content: Json | object): string {
  return hash('sha256', canonical(content), 'hex').slice(0, 16)
}
