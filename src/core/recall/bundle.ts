import * as z from 'zod'
import { unique } from '../../model/collections.ts'
import { type Fact, fact } from '../../model/facts/fact.ts'
import { memoryId } from '../../model/ids.ts'
import { LIMITS } from '../../model/limits.ts'
import { frame, toEntry, toFactEntry } from '../../model/prompt/frame.ts'
import { item } from '../../model/standing/item.ts'
import { fromBestPassage, opening } from '../../model/text/excerpt.ts'
import { estimateTokens } from '../../model/text/tokens.ts'
import { listOf } from '../../model/validation.ts'
import { toProfileEntry } from '../../model/views/profile-entry.ts'
import { type Line, line } from '../../model/views/view.ts'
import { memoriesBehind } from '../facts/fact.ts'
import { relative } from '../lookup/relatives.ts'
import { signals } from './signals.ts'

const recalledItem = item.extend({
  /** Comparable only within one bundle. */
  score: z.number(),
  /** In a recall: whether it reaches the relevance floor, which an `unasked` recall requires. */
  relevant: z.boolean().optional(),
  /** With `explain`: what the score is made of. */
  signals: signals.optional(),
  /** Whether `text` is an excerpt. `get` returns the full text. */
  excerpted: z.boolean(),
  /** The id of the item that depends on this one, if that is why it is included. */
  broughtBy: z.string().optional(),
  /** The ids of newer memories on the same subject, which are listed before it. Whether both are true is undecided. */
  mayDisagreeWith: z.array(z.string()).optional(),
  /** The memories that contest it and wait for review. */
  challenges: z.array(relative).optional(),
})
export type RecalledItem = z.output<typeof recalledItem>

export const bundle = z.object({
  /** The id of this recall's event in the audit log. */
  id: z.string(),
  /**
   * Lines about the user, newest first: from `recallFor` the profile, and from any recall the later statements that may
   * have changed a fact or a turn.
   */
  profile: z.array(line).optional(),
  /** The facts whose key, value or evidence matches the query, best first. */
  facts: z.array(fact),
  /** Best first. */
  items: z.array(recalledItem),
  /** The facts and items for a prompt: cited, dated and framed as data. Empty if there are none. */
  text: z.string(),
  /** A high estimate of the tokens in `text`. */
  tokens: z.int(),
  /** Whether the token budget cut or left out a fact or an item. */
  truncated: z.boolean(),
  /** The aids that failed or are behind: `embedder`, `vectors`, `reranker`, `learning`. */
  degraded: z.array(z.string()),
})
export type Bundle = z.output<typeof bundle>

/** The ids of memories that the caller already has. They are left out, but still count towards the limit. */
export const known = listOf(memoryId, LIMITS.batch).default([])

/** The ids of all the memories that a bundle reveals. */
export function shownIn({
  items,
  facts,
  profile = [],
}: Pick<Bundle, 'items' | 'facts' | 'profile'>): string[] {
  const challenges = items.flatMap((item) => item.challenges ?? [])
  return unique([
    ...[...items, ...challenges].map(({ id }) => id),
    ...memoriesBehind(facts),
    ...profile.flatMap(({ cites }) => cites),
  ])
}

/** In tokens. A shorter excerpt is not worth the cost of its heading. */
const SHORTEST_EXCERPT = 24

/** The tokens for the blank line before an entry. */
const GAP = 1

interface Measured {
  item: RecalledItem
  heading: number
  whole: number
}

export interface Found {
  /** Already cut to the budget. */
  profile?: Line[]
  /** Whether to omit the ids from the profile's lines, since an id costs as much as a short statement. */
  isTerse?: boolean | undefined
  facts: readonly Fact[]
  items: readonly RecalledItem[]
  terms: readonly string[]
  /** Whether several projects were searched, even if all the items are from one. */
  spansProjects?: boolean
  /** Whether the best item stays whole if it fits, instead of sharing the budget equally with the others. */
  favoursFirst?: boolean
}

/** Renders an item for the bundle's text. */
type Entry = (item: RecalledItem) => string

/**
 * Fits the results into a token budget. Facts come first, and take at most half of it if there are items. Items are
 * then added, best first, while each has room for a useful excerpt. Short items stay whole, and long ones share the
 * rest equally.
 */
export function fit(found: Found, budget: number): Omit<Bundle, 'id' | 'degraded'> {
  const { profile = [] } = found
  const first = profile.length > 0 ? [toProfileEntry(profile, found.isTerse)] : []
  const space = budget - estimateTokens(frame(first))
  const { facts, cost } = admitFacts(found.facts, found.items.length > 0 ? space / 2 : space)
  const room = space - cost
  const projects = unique(found.items.flatMap(({ scope }) => scope.project ?? []))
  const namesProjects = found.spansProjects || projects.length > 1
  const entryOf: Entry = (item) =>
    toEntry(namesProjects ? { ...item, project: item.scope.project } : item)
  const admitted = admit(found, room, entryOf)
  const share = fairShare(admitted, room)
  const items = admitted.map(({ item, heading, whole }) =>
    whole <= heading + share
      ? item
      : excerpt(item, { most: heading + share, share, terms: found.terms, entryOf }),
  )
  const entries = [...facts.map(toFactEntry), ...items.map(entryOf)]
  const text = first.length + entries.length > 0 ? frame([...first, ...entries]) : ''
  const truncated =
    entries.length < found.facts.length + found.items.length ||
    items.some(({ excerpted }) => excerpted)
  return {
    ...(first.length > 0 && { profile }),
    facts,
    items,
    text,
    tokens: estimateTokens(text),
    truncated,
  }
}

function admitFacts(ranked: readonly Fact[], room: number): { facts: Fact[]; cost: number } {
  const facts: Fact[] = []
  let cost = 0
  for (const next of ranked) {
    const more = costOf(toFactEntry(next))
    if (cost + more > room) break
    cost += more
    facts.push(next)
  }
  return { facts, cost }
}

export function costOf(entry: string): number {
  return estimateTokens(entry) + GAP
}

function admit({ items, favoursFirst }: Found, room: number, entryOf: Entry): Measured[] {
  const admitted: Measured[] = []
  const isRival = ({ id }: RecalledItem): boolean =>
    items.some(({ mayDisagreeWith }) => mayDisagreeWith?.includes(id))
  const favoured = favoursFirst ? items.find((item) => !isRival(item)) : undefined
  let left = room
  for (const item of items) {
    const whole = costOf(entryOf(item))
    const staysWhole = item === favoured && whole <= left
    const heading = staysWhole ? whole : costOf(entryOf({ ...item, text: '' }))
    left -= Math.min(whole, heading + SHORTEST_EXCERPT)
    if (left < 0) break
    admitted.push({ item, heading, whole })
  }
  return admitted
}

/** The largest token allowance per text at which all the items fit. */
function fairShare(admitted: readonly Measured[], room: number): number {
  const needs = admitted.map(({ heading, whole }) => whole - heading).sort((a, b) => a - b)
  let left = admitted.reduce((rest, { heading }) => rest - heading, room)
  for (const [served, need] of needs.entries()) {
    const share = Math.floor(left / (needs.length - served))
    if (need > share) return share
    left -= need
  }
  return Number.POSITIVE_INFINITY
}

function excerpt(
  item: RecalledItem,
  {
    most,
    share,
    terms,
    entryOf,
  }: { most: number; share: number; terms: readonly string[]; entryOf: Entry },
): RecalledItem {
  const passage = fromBestPassage(item.text, terms)
  // Quoting adds tokens to each line, so an excerpt can exceed its share. If so, shrink it in proportion.
  for (let tokens = share; ; ) {
    const cut = { ...item, text: opening(passage, tokens), excerpted: true }
    const over = costOf(entryOf(cut)) - most
    if (over <= 0 || tokens === 0) return cut
    tokens = Math.floor((tokens * share) / (share + over))
  }
}
