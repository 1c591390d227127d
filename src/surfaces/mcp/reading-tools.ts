import type { ToolAnnotations } from '@modelcontextprotocol/server'
import * as z from 'zod'
import type { Bundle } from '../../core/recall/bundle.ts'
import { keyBy, unlessEmpty } from '../../model/collections.ts'
import type { Context } from '../../model/facts/condition.ts'
import { KINDS } from '../../model/memory/memory.ts'
import {
  frame,
  type Quotable,
  toAnchorEntry,
  toClaimEntry,
  toDriftEntry,
  toEntry,
  toFactEntry,
} from '../../model/prompt/frame.ts'
import { isSuspect } from '../../model/standing/standing.ts'
import { opening } from '../../model/text/excerpt.ts'
import { countUpTo } from '../../model/validation.ts'
import { NEVER_KNOWN, widerFact } from '../wider-fact.ts'
import { type Tool, tool } from './tool.ts'

/** Hosts warn about a reply of 10,000 tokens. */
const REPLY_TOKENS = 8000
const LISTED_ITEMS = 25
const LISTED_TOKENS = 60
const RELATIVES_SHOWN = 8
const EVIDENCE_SHOWN = 3

const READS: ToolAnnotations = { readOnlyHint: true, openWorldHint: false }

const filters = {
  kinds: z.array(z.enum(KINDS)).optional(),
  tags: z.array(z.string()).optional().describe('All of these.'),
  since: z.string().optional().describe('Said at or after this ISO 8601 time.'),
  until: z.string().optional().describe('Said before this time.'),
}

const clocks = {
  validAt: z.string().optional().describe('What was true at this ISO 8601 time.'),
  knownAt: z.string().optional().describe('What was known by this time.'),
}

const context = z.looseObject({}).optional().describe('Decides conditional facts: {"env":"prod"}.')

export const READING_TOOLS: Readonly<Record<string, Tool>> = {
  recall: tool({
    description:
      'Search memory before you start a task, or when earlier decisions or preferences could ' +
      'matter. Use the names and terms that a memory would contain. ' +
      'Returns facts, then dated memories with their ids, best first.',
    input: z.strictObject({
      query: z.string().describe('A question or keywords. There is no search syntax.'),
      limit: countUpTo(200).optional().describe('Default: 10.'),
      tokens: countUpTo(REPLY_TOKENS).optional().describe('The size of the reply. Default: 2000.'),
      ...filters,
      ...clocks,
      context,
    }),
    annotations: READS,
    async run(memory, { query, tokens, context, ...rest }) {
      const options = { ...rest, context: context as Context, tokens: atMost(REPLY_TOKENS, tokens) }
      const bundle = await memory.recall(query, options)
      const { degraded } = bundle
      const caveat = degraded.length > 0 ? `\nRanked without: ${degraded.join(', ')}.` : ''
      return answerOf(bundle) + caveat
    },
  }),

  fact: tool({
    description: 'Get the value of one key, with its evidence. To find keys, use recall.',
    input: z.strictObject({
      key: z.string(),
      subject: z.string().optional().describe('Default: this user or project.'),
      history: z.boolean().optional().describe('Show its earlier values too.'),
      ...clocks,
      context,
    }),
    annotations: READS,
    async run(memory, { key, history, context, ...rest }) {
      const options = { ...rest, context: context as Context }
      if (history !== true) {
        const own = await memory.fact(key, options)
        const fact = (await widerFact(memory, own, options)) ?? own
        const moment = { validAt: rest.validAt, knownAt: rest.knownAt }
        const evidence = fact.evidence.slice(0, EVIDENCE_SHOWN).map((id) => memory.get(id, moment))
        const entries = (await Promise.all(evidence)).map((item) => shortEntry(item, LISTED_TOKENS))
        return frame([toFactEntry(fact), ...entries])
      }
      const { items, cursor } = await memory.history(key, { ...options, limit: LISTED_ITEMS })
      if (items.length === 0) return NEVER_KNOWN
      const periods = frame(items.map((period) => `From ${period.from}: ${toFactEntry(period)}`))
      return cursor ? `${periods}\n\nThere is more. Ask for an earlier time with validAt.` : periods
    },
  }),

  list: tool({
    description: 'Browse memories, newest first, with the opening of each. To search, use recall.',
    input: z.strictObject({
      limit: countUpTo(LISTED_ITEMS).optional(),
      cursor: z.string().optional().describe('From the previous page.'),
      ...filters,
      ...clocks,
    }),
    annotations: READS,
    async run(memory, { limit = LISTED_ITEMS, ...filter }) {
      const { items, cursor } = await memory.list({ ...filter, limit: atMost(LISTED_ITEMS, limit) })
      if (items.length === 0) return 'There are no such memories.'
      const page = frame(items.map((item) => shortEntry(item, LISTED_TOKENS)))
      return cursor ? `${page}\n\nThere are more. Call list with cursor "${cursor}".` : page
    },
  }),

  why: tool({
    description:
      'Read one memory with its story: who said it, when, on what evidence, its relations, and ' +
      'whether it still stands. Use it before you rely on a memory that surprises you.',
    input: z.strictObject({ id: z.string().describe('From recall or list.') }),
    annotations: READS,
    async run(memory, { id }) {
      const story = await memory.why(id)
      const { recordedAt, validFrom, validUntil, anchors } = story
      const few = <T>(all: readonly T[]): T[] => all.slice(0, RELATIVES_SHOWN)
      const [cites, citedBy, relations] = [
        few(story.cites),
        few(story.citedBy),
        few(story.relations),
      ]
      const ids = (items: readonly Quotable[]): string[] => items.map((item) => item.id)
      // Only ids, times and fixed words go outside the frame. Names are untrusted text.
      const outline = {
        id,
        recordedAt,
        validFrom,
        validUntil,
        history: story.history.slice(-RELATIVES_SHOWN).map(({ actor: _, ...change }) => change),
        cites: ids(cites),
        citedBy: ids(citedBy),
        inferred: unlessEmpty(ids([...cites, ...citedBy].filter(({ inferred }) => inferred))),
        relations: relations.map(({ from, type, to, inferred }) => ({ from, type, to, inferred })),
      }
      const said = [
        ...few(story.claims).map(toClaimEntry),
        ...few(anchors).map(toAnchorEntry),
        ...few(story.reason?.anchors ?? []).map(toDriftEntry),
      ]
      const others = keyBy([...cites, ...citedBy, ...few(story.related)], (other) => other.id)
      const entries = [
        [shortEntry(story, REPLY_TOKENS / 4), ...(isSuspect(story) ? [] : said)].join('\n'),
        ...[...others.values()].map(toEntry),
      ]
      return `${JSON.stringify(outline)}\n\n${frame(entries)}`
    },
  }),
}

function answerOf({ id, text, truncated }: Bundle): string {
  if (text !== '') return `${text}\nBundle ${id}`
  return truncated
    ? 'Memories match, but none fits in so few tokens. Ask for more.'
    : 'No memory matches. Try other words, or fewer filters.'
}

function shortEntry(item: Quotable, tokens: number): string {
  return toEntry({ ...item, text: opening(item.text, tokens) })
}

/** Other types pass through unchanged, for the gate to reject. */
function atMost(most: number, asked: number | undefined): number | undefined {
  return typeof asked === 'number' ? Math.min(asked, most) : asked
}
