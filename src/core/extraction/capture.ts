import * as z from 'zod'
import { unique } from '../../model/collections.ts'
import {
  type Message,
  type PlainMessage,
  toPlainMessage,
} from '../../model/conversation/messages.ts'
import { OMISSIONS } from '../../model/conversation/omissions.ts'
import { toStorable } from '../../model/conversation/storable.ts'
import { type Said, turnsIn } from '../../model/conversation/turns.ts'
import { AsknownError, ERROR_CODES, orRefusal } from '../../model/errors.ts'
import type { Caller } from '../../model/identity.ts'
import { label } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { type Draft, memoryInput } from '../../model/memory-input.ts'
import { type Origin, weaker } from '../../model/origin.ts'
import { widen } from '../../model/scope.ts'
import { time } from '../../model/time.ts'
import { listOf, validate } from '../../model/validation.ts'
import { operation } from '../gate/operation.ts'
import { authorityOf } from '../revise/authority.ts'
import type { WriteResult } from '../write/results.ts'
import { writing } from '../write/write.ts'
import { newAmong } from './novelty.ts'
import { enqueue, termsOf } from './queue.ts'

const input = memoryInput
  .pick({ private: true, tags: true, metadata: true, across: true, observedAt: true })
  .extend({
    messages: listOf(z.custom<Message>(), LIMITS.batch),
    /** The conversation. */
    thread: label,
    /** The user's `name` in the messages, if they have one. Default: the scope's user. */
    self: label.optional(),
    /** All of them are new, also one that repeats a stored turn. */
    append: z.boolean().default(false),
    /** Tools' results are left out by default (`skip`), or kept with this origin. */
    tools: z.enum(['external', 'tool', 'skip']).default('skip'),
    /** Which turns the extractor reads: `all` (the default), the user's `own`, or `none`. */
    extract: z.enum(['all', 'own', 'none']).default('all'),
  })
type Request = z.output<typeof input>
export type CaptureOptions = Omit<z.input<typeof input>, 'messages'>

const refusal = z.object({
  /** The message's place among those that were sent, from 0. */
  position: z.int(),
  code: z.enum(ERROR_CODES),
  message: z.string(),
})
type Refusal = z.output<typeof refusal>

const output = z.object({
  /** The new turns, in order. */
  ids: z.array(z.string()),
  stored: z.int(),
  /** How many were there already, and how many were erased and so are not stored again. */
  known: z.int(),
  erased: z.int(),
  /** How many messages had nothing to store: a system prompt, a tool's call or result, a bundle. */
  skipped: z.int(),
  /** The messages that could not be stored, and why. The others are saved without them. */
  refused: z.array(refusal),
  /** Of the new turns, how many wait for review, and how many are other people's than the user's. */
  held: z.int(),
  others: z.int(),
  redacted: z.array(z.string()),
})
export type CaptureResult = z.output<typeof output>

/** As seconds this is the year 5138, and as milliseconds 1973. */
const LEAST_MILLISECONDS = 1e11

const dated = z.object({ createdAt: time.optional() })

interface Sent extends Said {
  draft: Draft
}

export const capture = operation({
  name: 'capture',
  summary: 'Save the new turns of a conversation, for facts to be extracted',
  permission: 'write',
  input,
  output,
  run(request, call) {
    const messages = request.messages.map((one) => toStorable(toPlainMessage(one), request.tools))
    const { sent, unfit } = draftsOf(messages, request, call.caller)
    // With no turn to save, a message of the wrong shape is most likely the program's mistake.
    const malformed = unfit.find(({ code }) => code === 'INVALID_INPUT')
    if (malformed && sent.length === 0) throw toError(malformed)
    return call.commit(async (tables, now) => {
      const scope = widen(call.caller.scope, request.across)
      const fresh = request.append ? sent : await newAmong(call, tables, sent, scope)
      const write = await writing<WriteResult | AsknownError>(
        call,
        fresh.map(({ draft }) => draft),
        { accepted: (result) => result, refused: (error) => error },
      )
      const results = await write(tables, now)
      const stored = fresh.flatMap(({ by }, at) => {
        const result = results[at] as WriteResult | AsknownError
        return result instanceof AsknownError ? [] : { by, ...result }
      })
      const denied = fresh.flatMap(({ position }, at) => {
        const result = results[at]
        return result instanceof AsknownError && result.code !== 'ERASED'
          ? refusalOf(result, position)
          : []
      })
      // A caller who may write nothing here must not take that for success.
      if (denied[0] && stored.length === 0) throw toError(denied[0])
      const refused = [...unfit, ...denied].sort((a, b) => a.position - b.position)
      const accountedFor = unique([...sent, ...refused].map(({ position }) => position))
      const read = stored.filter(
        ({ by }) => request.extract === 'all' || (request.extract === 'own' && by === 'user'),
      )
      await enqueue(
        tables,
        read.map(({ id }) => id),
        termsOf(call.runtime),
      )
      return {
        ids: stored.map(({ id }) => id),
        stored: stored.length,
        known: sent.length - fresh.length,
        erased: fresh.length - stored.length - denied.length,
        skipped: messages.length - accountedFor.length,
        refused,
        held: stored.filter(({ standing }) => standing !== 'current').length,
        others: stored.filter(({ by }) => by === 'other').length,
        redacted: unique(stored.flatMap(({ redacted }) => redacted)).sort(),
      }
    })
  },
})

/** The turns that can be written, and the messages that cannot. */
function draftsOf(
  messages: readonly PlainMessage[],
  request: Request,
  caller: Caller,
): { sent: Sent[]; unfit: Refusal[] } {
  const sent: Sent[] = []
  const unfit = messages.flatMap(({ leftOut }, position) =>
    leftOut ? refusalOf(OMISSIONS[leftOut], position) : [],
  )
  for (const said of turnsIn(messages, request.self ?? caller.scope.user)) {
    const draft = orRefusal(() => toDraft(said, messages, request, caller))
    if (draft instanceof AsknownError) unfit.push(refusalOf(draft, said.position))
    else sent.push({ ...said, draft })
  }
  return { sent, unfit }
}

function toDraft(
  { position, by, speaker, text }: Said,
  messages: readonly PlainMessage[],
  { thread, tools, observedAt, ...request }: Request,
  caller: Caller,
): Draft {
  const { id: ref, createdAt } = messages[position] as PlainMessage
  const origins: Record<Said['by'], Origin> = {
    user: 'user',
    assistant: 'agent',
    other: 'external',
    tool: tools === 'tool' ? tools : 'external',
  }
  const origin = weaker(origins[by], authorityOf(caller))
  const said =
    typeof createdAt === 'number'
      ? new Date(createdAt < LEAST_MILLISECONDS ? createdAt * 1000 : createdAt)
      : createdAt
  const draft = {
    ...validate(memoryInput, { text, kind: 'turn', speaker, thread, ref, origin }),
    observedAt: validate(dated, { createdAt: said }).createdAt,
  }
  const { tags, metadata, across } = request
  const shared = { tags, metadata, across, private: request.private, capturedFrom: by }
  return { ...draft, ...shared, observedAt: draft.observedAt ?? observedAt }
}

function refusalOf({ code, message }: Omit<Refusal, 'position'>, position: number): Refusal {
  return { position, code, message }
}

function toError({ position, code, message }: Refusal): AsknownError {
  return new AsknownError(code, `messages[${position}]: ${message}`)
}
