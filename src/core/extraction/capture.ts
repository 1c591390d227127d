import * as z from 'zod'
import { unique } from '../../model/collections.ts'
import {
  type Message,
  type PlainMessage,
  toPlainMessage,
} from '../../model/conversation/messages.ts'
import { type Said, turnsIn } from '../../model/conversation/turns.ts'
import { AsknownError, orRefusal } from '../../model/errors.ts'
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
    /** The origin of tools' results, or `skip`. Default: `external`. */
    tools: z.enum(['external', 'tool', 'skip']).default('external'),
    /** Which turns the extractor reads: `all` (the default), the user's `own`, or `none`. */
    extract: z.enum(['all', 'own', 'none']).default('all'),
  })
type Request = z.output<typeof input>
export type CaptureOptions = Omit<z.input<typeof input>, 'messages'>

const output = z.object({
  /** The new turns, in order. */
  ids: z.array(z.string()),
  stored: z.int(),
  /** How many were there already, and how many were erased and so are not stored again. */
  known: z.int(),
  erased: z.int(),
  /** How many messages had nothing to store: a system prompt, a call of a tool, a bundle. */
  skipped: z.int(),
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
    const messages = request.messages.map(toPlainMessage)
    const sent = turnsIn(messages, request.self ?? call.caller.scope.user)
      .filter(({ by }) => by !== 'tool' || request.tools !== 'skip')
      .map((said) => ({ ...said, draft: toDraft(said, messages, request, call.caller) }))
    return call.commit(async (tables, now) => {
      const scope = widen(call.caller.scope, request.across)
      const fresh = request.append ? sent : await newAmong(call, tables, sent, scope)
      const write = await writing<WriteResult | undefined>(
        call,
        fresh.map(({ draft }) => draft),
        {
          accepted: (result) => result,
          refused: (refusal, at) => unlessErased(refusal, fresh[at]),
        },
      )
      const results = await write(tables, now)
      const stored = fresh.flatMap(({ by }, at) => (results[at] ? { by, ...results[at] } : []))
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
        erased: fresh.length - stored.length,
        skipped: messages.length - unique(sent.map(({ position }) => position)).length,
        held: stored.filter(({ standing }) => standing !== 'current').length,
        others: stored.filter(({ by }) => by === 'other').length,
        redacted: unique(stored.flatMap(({ redacted }) => redacted)).sort(),
      }
    })
  },
})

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
  const draft = orRefusal(() => ({
    ...validate(memoryInput, { text, kind: 'turn', speaker, thread, ref, origin }),
    observedAt: validate(dated, { createdAt: said }).createdAt,
  }))
  if (draft instanceof AsknownError) throw atMessage(draft, position)
  const { tags, metadata, across } = request
  const shared = { tags, metadata, across, private: request.private, capturedFrom: by }
  return { ...draft, ...shared, observedAt: draft.observedAt ?? observedAt }
}

function atMessage({ code, message }: AsknownError, position: number | undefined): AsknownError {
  return new AsknownError(code, `messages[${position}]: ${message}`)
}

function unlessErased(refusal: AsknownError, sent: Sent | undefined): undefined {
  if (refusal.code !== 'ERASED') throw atMessage(refusal, sent?.position)
}
