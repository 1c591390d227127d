import * as z from 'zod'
import type { Message, PlainMessage } from '../../model/conversation/messages.ts'
import { OMISSIONS } from '../../model/conversation/omissions.ts'
import { type SpokenTurn, turnsIn } from '../../model/conversation/turns.ts'
import { AsknownError, ERROR_CODES, orRefusal } from '../../model/errors.ts'
import { label } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { type Draft, memoryInput } from '../../model/memory/memory-input.ts'
import { type Origin, weaker } from '../../model/origin.ts'
import { time } from '../../model/time.ts'
import { listOf, validate } from '../../model/validation.ts'
import { offsetGivenIn, offsetOf } from '../../model/zone.ts'
import type { Call } from '../gate/call.ts'
import { authorityOf } from '../marks/authority.ts'

export const input = memoryInput
  .pick({
    private: true,
    tags: true,
    metadata: true,
    across: true,
    observedAt: true,
    utcOffset: true,
  })
  .extend({
    messages: listOf(z.custom<Message>(), LIMITS.batch),
    /** The conversation's name. */
    thread: label,
    /** The user's `name` in the messages, if messages have names. Default: the scope's user. */
    self: label.optional(),
    /** Treat every message as new, even one that repeats a stored turn. */
    append: z.boolean().default(false),
    /** Tools' results are left out by default (`skip`), or kept with this origin. */
    tools: z.enum(['external', 'tool', 'skip']).default('skip'),
    /** Which turns the extractor reads: the user's `own` (the default), `all`, or `none`. */
    extract: z.enum(['all', 'own', 'none']).default('own'),
  })

export type Request = z.output<typeof input>

export type CaptureOptions = Omit<z.input<typeof input>, 'messages'>

export const refusal = z.object({
  /** The message's place among those that were sent, from 0. */
  position: z.int(),
  code: z.enum(ERROR_CODES),
  message: z.string(),
})

export type Refusal = z.output<typeof refusal>

/** A smaller timestamp is in seconds. As seconds this is the year 5138, and as milliseconds 1973. */
const LEAST_MILLISECONDS = 1e11

const dated = z.object({ createdAt: time.optional() })

export interface Sent extends SpokenTurn {
  draft: Draft
}

/** The turns that can be written, and the messages that cannot. */
export function draftsOf(
  messages: readonly PlainMessage[],
  request: Request,
  call: Call,
): { sent: Sent[]; unfit: Refusal[] } {
  const sent: Sent[] = []
  const unfit = messages.flatMap(({ leftOut }, position) =>
    leftOut ? refusalOf(OMISSIONS[leftOut], position) : [],
  )
  for (const said of turnsIn(messages, request.self ?? call.caller.scope.user)) {
    const draft = orRefusal(() => toDraft(said, messages, request, call))
    if (draft instanceof AsknownError) unfit.push(refusalOf(draft, said.position))
    else sent.push({ ...said, draft })
  }
  const reply = sent.findLast(({ by }) => by === 'assistant')
  if (reply) reply.draft.fingerprints = fingerprintsAmong(messages.slice(0, reply.position + 1))
  return { sent, unfit }
}

/** The fingerprints of the last tool results. */
export function fingerprintsAmong(messages: readonly PlainMessage[]): string[] {
  return messages.flatMap(({ fingerprints = [] }) => fingerprints).slice(-LIMITS.noticed)
}

function toDraft(
  { position, by, speaker, text }: SpokenTurn,
  messages: readonly PlainMessage[],
  { thread, tools, observedAt, ...request }: Request,
  { caller, runtime }: Call,
): Draft {
  const { id: ref, createdAt } = messages[position] as PlainMessage
  const origins: Record<SpokenTurn['by'], Origin> = {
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
  const at = draft.observedAt ?? observedAt
  // Extraction runs with no handle, and must know which day "yesterday" was.
  const ofHandle = offsetOf({ observedAt: at ?? runtime.clock() }, caller.zone) || undefined
  return {
    ...draft,
    ...shared,
    observedAt: at,
    utcOffset: offsetGivenIn(said) ?? request.utcOffset ?? ofHandle,
  }
}

export function refusalOf({ code, message }: Omit<Refusal, 'position'>, position: number): Refusal {
  return { position, code, message }
}

export function toError({ position, code, message }: Refusal): AsknownError {
  return new AsknownError(code, `messages[${position}]: ${message}`)
}
