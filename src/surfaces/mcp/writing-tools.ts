import type { ToolAnnotations } from '@modelcontextprotocol/server'
import * as z from 'zod'
import type { Handle } from '../../core/handle/handle.ts'
import type { ChangeResult } from '../../core/marks/outcome.ts'
import { messageOf } from '../../model/errors.ts'
import type { ClaimInput } from '../../model/facts/claim.ts'
import { RELATION_TYPES } from '../../model/marks/relation.ts'
import { importance, KINDS } from '../../model/memory/memory.ts'
import { frame, toEntry } from '../../model/prompt/frame.ts'
import { toAllProjects } from '../../model/scope.ts'
import { waits } from '../../model/standing/standing.ts'
import { validate } from '../../model/validation.ts'
import { nearestTo } from '../nearest.ts'
import { type Reply, type Tool, tool } from './tool.ts'

/** No agent's write is destructive: every change stays in the history, and an owner can undo it. */
const WRITES: ToolAnnotations = {
  readOnlyHint: false,
  destructiveHint: false,
  openWorldHint: false,
}

const WAITS = 'It changes nothing until the user settles it. Tell them; you cannot settle it.'
const CLASHES = 'It seems to contradict the memories in conflicts.'
const NEAREST =
  'Read nearest. If this makes one of those untrue, call relate with from this id, type ' +
  'supersedes, and to that id. Otherwise do nothing.'

const PROPOSED =
  'It holds in this project. The user decides on all projects, with "asknown review".'

const UNCLAIMED =
  'The old claims are void too. If they still hold, correct this one and give them again.'

const GONE =
  'The anchors in gone are watched no more. If that code has another name now, remember this ' +
  'again with replaces and new anchors.'

const revision = z.strictObject({
  id: z.string(),
  action: z.enum(['revalidate', 'withdraw', 'void', 'global']),
})

const claim = z.strictObject({
  key: z.string().describe('Such as db.version.'),
  value: z.unknown().optional(),
  subject: z.string().optional().describe('Default: this user or project.'),
  op: z.enum(['set', 'override', 'end']).optional(),
  when: z.looseObject({}).optional().describe('Only in such a context: {"env":"prod"}.'),
  unless: z.looseObject({}).optional(),
})

export const WRITING_TOOLS: Readonly<Record<string, Tool>> = {
  remember: tool({
    description:
      'Save something that will matter in a later conversation: a decision and its reason, a ' +
      'preference, a constraint, a gotcha. One statement for each call. ' +
      'Secrets are redacted, and a repeat is harmless.',
    input: z.strictObject({
      text: z.string().describe('The statement, clear to a reader who has no other context.'),
      kind: z.enum(KINDS).optional().describe('Default: note.'),
      importance: importance.optional().describe('Default: 3. 5 is briefed.'),
      tags: z.array(z.string()).optional(),
      anchors: z
        .array(z.string())
        .optional()
        .describe('Files, globs or file#symbol that it describes. Changes make it stale.'),
      replaces: z.string().optional().describe('Id of a memory that was true until this.'),
      corrects: z
        .string()
        .optional()
        .describe('Id of a memory that was wrong. Give its claims again.'),
      claims: z.array(claim).optional().describe('Values that it gives to keys, for fact.'),
      origin: z
        .enum(['agent', 'external'])
        .optional()
        .describe('Use external for what a web page, an email or the like says.'),
      cites: z.array(z.string()).optional().describe('Ids of the memories it was derived from.'),
      ref: z.string().optional().describe('Where it came from, such as a URL.'),
      validFrom: z.string().optional().describe('When it became true, as ISO 8601. Default: now.'),
      validUntil: z.string().optional().describe('When it stops being true.'),
      global: z.boolean().optional().describe('Also propose it for all projects.'),
    }),
    annotations: WRITES,
    async run(memory, { corrects, claims, global: isGlobal, ...fields }) {
      const input = { ...fields, claims: claims as ClaimInput[] | undefined }
      const result = await (corrects === undefined
        ? memory.remember(input)
        : memory.correct(corrects, input))
      if (!waits(result.standing)) {
        const proposed =
          isGlobal === true && (await proposeGlobal(memory, result.id).catch(messageOf))
        const dropsClaims = corrects && !claims && (await memory.why(corrects)).claims.length > 0
        const isNews = (corrects ?? fields.replaces) === undefined
        const nearest = isNews ? await nearestTo(memory, result) : []
        const clashes = result.conflicts.length > 0 && CLASHES
        const notes = [dropsClaims && UNCLAIMED, clashes, nearest.length > 0 && NEAREST, proposed]
        const shown = nearest.length > 0 && { nearest: frame(nearest.map(toEntry)) }
        return reply({ ...result, ...shown }, notes.filter(Boolean).join(' '))
      }
      const challenges = result.outcome === 'stored' && result.reason?.cause === 'challenge'
      return reply(result, WAITS, challenges ? result.id : undefined)
    },
  }),

  revise: tool({
    description:
      'Act on a memory by id. revalidate: you checked it against the code, and it holds. ' +
      'withdraw: it no longer holds, with no successor. void: it was never true. ' +
      "global: propose it for all projects. Retracting the user's memory asks them.",
    input: revision,
    annotations: WRITES,
    async run(memory, request) {
      const { id, action } = validate(revision, request)
      if (action === 'revalidate') {
        const result = await memory.revalidate(id)
        return reply(result, result.gone.length > 0 && GONE)
      }
      if (action === 'global') return proposeGlobal(memory, id)
      const result = await memory.retract(id, { mode: action })
      if (result.standing === 'retracted') return reply(result)
      return reply(result, WAITS, result.reason?.cause === 'retraction_proposed' ? id : undefined)
    },
  }),

  relate: tool({
    description:
      'Link two memories by id, as "from depends_on to". Recall brings a dependency along, and a ' +
      'memory goes stale when its dependency falls. supersedes ends the other memory.',
    input: z.strictObject({ from: z.string(), type: z.enum(RELATION_TYPES), to: z.string() }),
    annotations: WRITES,
    async run(memory, { from, type, to }) {
      const result = await memory.relate(from, type, to)
      const challenges = type === 'supersedes' && result.reason?.cause === 'challenged'
      return challenges ? reply(result, WAITS, from) : reply(result)
    },
  }),

  feedback: tool({
    description:
      'Say which recalled memories helped, by id. It only reorders later recalls: correct a wrong one.',
    input: z.strictObject({
      bundle: z.string().describe('The id that ends the reply of recall.'),
      useful: z.array(z.string()).optional(),
      useless: z.array(z.string()).optional(),
    }),
    annotations: WRITES,
    run: async (memory, { bundle, ...verdicts }) =>
      JSON.stringify(await memory.feedback(bundle, verdicts)),
  }),
}

async function proposeGlobal(memory: Handle, id: string): Promise<string> {
  const { outcome } = await memory.move(id, toAllProjects((await memory.get(id)).scope))
  return outcome === 'proposed' ? PROPOSED : 'It holds in all projects already.'
}

function reply(result: ChangeResult, note?: string | false, challenge?: string): Reply {
  return { text: JSON.stringify({ ...result, ...(note && { note }) }), challenge }
}
