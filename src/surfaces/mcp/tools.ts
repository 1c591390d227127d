import type { ToolAnnotations } from '@modelcontextprotocol/server'
import * as z from 'zod'
import type { Handle } from '../../core/handle.ts'
import { frame, type Quotable, toEntry } from '../../model/frame.ts'
import { importance, KINDS } from '../../model/memory.ts'
import { SCOPE_FIELDS } from '../../model/scope.ts'
import { opening } from '../../model/text/excerpt.ts'
import { countUpTo } from '../../model/validation.ts'

export interface Tool<Input extends z.ZodType = z.ZodType> {
  description: string
  /**
   * What a model is told that it may ask for. Checking is left to the gate, so that a refusal is
   * logged. Who is asking, and in which scope, is no part of any request.
   */
  input: Input
  annotations: ToolAnnotations
  run(memory: Handle, request: z.input<Input>): Promise<string>
}

const tool = <Input extends z.ZodType>(declaration: Tool<Input>): Tool<Input> => declaration

/** Hosts warn about a reply of 10,000 tokens. */
const REPLY_TOKENS = 8000
const LISTED_ITEMS = 25
const LISTED_TOKENS = 60
const RELATIVES_SHOWN = 10

const READS: ToolAnnotations = { readOnlyHint: true, openWorldHint: false }

const filters = {
  kinds: z.array(z.enum(KINDS)).optional().describe('Only these kinds.'),
  tags: z.array(z.string()).optional().describe('Only memories with all of these tags.'),
  since: z.string().optional().describe('Only what was said at or after this ISO 8601 time.'),
  until: z.string().optional().describe('Only what was said before this ISO 8601 time.'),
}

export const TOOLS: Readonly<Record<string, Tool>> = {
  remember: tool({
    description:
      'Save something that will matter in a later conversation: a decision and its reason, a ' +
      'preference, a constraint, a gotcha. Write one self-contained statement for each call. ' +
      'Secrets are redacted, and saving the same text again is harmless.',
    input: z.strictObject({
      text: z.string().describe('The statement, clear to a reader who has no other context.'),
      kind: z.enum(KINDS).optional().describe('Default: note.'),
      importance: importance.optional().describe('1 to 5. Default: 3.'),
      tags: z.array(z.string()).optional(),
      origin: z
        .enum(['agent', 'external'])
        .optional()
        .describe('Use external for what a web page, an email or another outside source says.'),
      cites: z.array(z.string()).optional().describe('Ids of the memories it was derived from.'),
      ref: z.string().optional().describe('Where it came from, such as a URL.'),
      observedAt: z.string().optional().describe('When it was said, as ISO 8601. Default: now.'),
      validUntil: z.string().optional().describe('When it stops being true, as ISO 8601.'),
      across: z
        .array(z.enum(SCOPE_FIELDS))
        .optional()
        .describe(
          'Share it beyond this session or agent. Other fields need the host to allow them.',
        ),
    }),
    annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
    async run(memory, input) {
      return JSON.stringify(await memory.remember(input))
    },
  }),

  recall: tool({
    description:
      'Search memory before you start a task, or when earlier decisions or preferences could ' +
      'matter. It matches words, so use the names and terms that a memory would contain. ' +
      'Returns dated memories with their ids, best first.',
    input: z.strictObject({
      query: z.string().describe('A question or keywords. There is no search syntax.'),
      limit: countUpTo(200).optional().describe('Default: 10.'),
      tokens: countUpTo(REPLY_TOKENS).optional().describe('The size of the reply. Default: 2000.'),
      ...filters,
    }),
    annotations: READS,
    async run(memory, { query, tokens, ...filter }) {
      const options = { ...filter, tokens: atMost(REPLY_TOKENS, tokens) }
      const { text, truncated } = await memory.recall(query, options)
      if (text !== '') return text
      return truncated
        ? 'Memories match, but none fits in so few tokens. Ask for more.'
        : 'No memory matches. Try other words, or fewer filters.'
    },
  }),

  list: tool({
    description: 'Browse memories, newest first, with the opening of each. To search, use recall.',
    input: z.strictObject({
      limit: countUpTo(LISTED_ITEMS).optional(),
      cursor: z.string().optional().describe('From the previous page.'),
      ...filters,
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
      'Read one memory with its provenance: who said it, when, on what evidence, and whether it ' +
      'still stands. Use it before you rely on a memory that surprises you.',
    input: z.strictObject({ id: z.string().describe('From recall or list.') }),
    annotations: READS,
    async run(memory, { id }) {
      const story = await memory.why(id)
      const { recordedAt, validFrom, validUntil, history } = story
      const cites = story.cites.slice(0, RELATIVES_SHOWN)
      const citedBy = story.citedBy.slice(0, RELATIVES_SHOWN)
      const ids = (items: readonly Quotable[]): string[] => items.map((item) => item.id)
      const facts = {
        id,
        recordedAt,
        validFrom,
        validUntil,
        history,
        cites: ids(cites),
        citedBy: ids(citedBy),
      }
      const entries = [
        shortEntry(story, REPLY_TOKENS / 4),
        ...cites.map(toEntry),
        ...citedBy.map(toEntry),
      ]
      return `${JSON.stringify(facts)}\n\n${frame(entries)}`
    },
  }),
}

function shortEntry(item: Quotable, tokens: number): string {
  return toEntry({ ...item, text: opening(item.text, tokens) })
}

/** Anything but a number goes on as it is, for the gate to refuse. */
function atMost(most: number, asked: number | undefined): number | undefined {
  return typeof asked === 'number' ? Math.min(asked, most) : asked
}
