import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import { idsOf, unique } from '../../model/collections.ts'
import { toStorables } from '../../model/conversation/forgetting.ts'
import type { PlainMessage } from '../../model/conversation/messages.ts'
import { toPlainMessage } from '../../model/conversation/messages.ts'
import { AsknownError, unlessFault, withoutRefusals } from '../../model/errors.ts'
import { widen } from '../../model/scope.ts'
import { redactText } from '../../model/secrets/redaction.ts'
import { keepingOffsetOf } from '../../model/zone.ts'
import type { ThreadExtent } from '../../storage/memory/selections.ts'
import { noteOutside, seenBy } from '../copies/seen.ts'
import type { Call } from '../gate/call.ts'
import type { Mutation } from '../gate/mutation.ts'
import { operation } from '../gate/operation.ts'
import type { LoadedBatch } from '../write/batch.ts'
import { LONGEST_EVERYDAY, threadKey } from '../write/batch.ts'
import type { WriteResult } from '../write/results.ts'
import type { Writing } from '../write/write.ts'
import { writing } from '../write/write.ts'
import type { Thread } from './novelty.ts'
import { newAmong, readThread } from './novelty.ts'
import { queueNew, termsOf } from './queue.ts'
import { type Captured, Resend } from './resends.ts'
import {
  draftsOf,
  fingerprintsAmong,
  input,
  type Refusal,
  type Request,
  refusal,
  refusalOf,
  type Sent,
  toError,
} from './sent-turns.ts'

const output = z.object({
  /** The ids of the new turns, in order. */
  ids: z.array(z.string()),
  stored: z.int(),
  /** How many turns were already stored, and how many were erased and so are not stored again. */
  known: z.int(),
  erased: z.int(),
  /** How many messages had nothing to store: a system prompt, a tool's call or result, a bundle. */
  skipped: z.int(),
  /** The messages that could not be stored, and why. The others are saved without them. */
  refused: z.array(refusal),
  /** Of the new turns, how many wait for review, and how many are by people other than the user. */
  held: z.int(),
  others: z.int(),
  redacted: z.array(z.string()),
})
export type CaptureResult = z.output<typeof output>

export const capture = operation({
  name: 'capture',
  summary: 'Save the new turns of a conversation, for facts to be extracted',
  args: ['messages', '...'],
  permission: 'write',
  input: keepingOffsetOf('observedAt', input),
  output,
  async run(request, call) {
    const resend = Resend.of(call, request)
    const rest = resend?.earlier && sendingOf(request, call, resend.earlier)
    // If a new message is refused, process the whole conversation, since that decides whether the call fails.
    const first = rest?.unfit.length === 0 ? rest : sendingOf(request, call)
    const { result, sending, extent } = await call.submit(capturing(call, request, first))
    const { messages, fingerprints } = sending
    if (extent && result.refused.length + result.erased === 0)
      resend?.keep({
        messages,
        fingerprints,
        extent,
        turns: result.known + result.stored,
        skipped: result.skipped,
      })
    // A later write may repeat these tool results too. The turns are saved, so a log fault must not fail the call.
    await unlessFault(noteOutside(call, fingerprints))
    return result
  },
})

/** What was sent: the turns that can be written, the messages that cannot, and how many there were in all. */
interface Sending {
  sent: Sent[]
  unfit: Refusal[]
  messages: number
  fingerprints: string[]
  /** The leading messages that were skipped, because an earlier call captured them. */
  earlier?: Captured | undefined
}

function sendingOf(request: Request, call: Call, earlier?: Captured): Sending {
  const { messages: from = 0, fingerprints = [] } = earlier ?? {}
  const rest = toStorables(request.messages.slice(from).map(toPlainMessage), request.tools)
  const messages: PlainMessage[] = [{ role: 'tool', content: [], fingerprints }, ...rest]
  const { sent, unfit } = draftsOf(messages, request, call)
  for (const one of [...sent, ...unfit]) one.position += from - 1
  // With no turn to save, a message of the wrong shape is most likely the program's mistake.
  const malformed = unfit.find(({ code }) => code === 'INVALID_INPUT')
  if (malformed && sent.length === 0 && !earlier) throw toError(malformed)
  return {
    sent,
    unfit,
    messages: request.messages.length,
    fingerprints: fingerprintsAmong(messages),
    earlier,
  }
}

interface Outcome {
  result: CaptureResult
  sending: Sending
  /** The thread's extent, if the thread now ends with the conversation's last turn. */
  extent: ThreadExtent | undefined
}

interface Fresh {
  sending: Sending
  before: ThreadExtent
  fresh: Sent[]
  write: Writing<WriteResult | AsknownError>
  loaded: LoadedBatch
}

/** A conversation is often sent whole, so only the turns that are found to be new are prepared. */
function capturing(
  call: Call,
  request: Request,
  first: Sending,
): Mutation<Outcome, Thread | ThreadExtent | undefined, Fresh> {
  const { sent, earlier } = first
  const place = { thread: request.thread, scope: widen(call.caller.scope, request.across) }
  const assumed = call.runtime.lastPatterns.get(call.caller.tenant) ?? []
  return {
    touches: sent.length > LONGEST_EVERYDAY ? undefined : [threadKey(place.scope, place.thread)],
    search: async () => void (await seenBy(call)),
    async needs(queries) {
      if (earlier)
        return queries.selections.extentOf(place.scope, redactText(place.thread, assumed))
      return request.append ? undefined : readThread(call, queries, place, assumed)
    },

    async load(tables, found) {
      const { secretPatterns } = tables.state
      const isAsAssumed = isDeepStrictEqual(secretPatterns, assumed)
      const followsEarlier = earlier && isAsAssumed && isDeepStrictEqual(found, earlier.extent)
      const sending = earlier && !followsEarlier ? sendingOf(request, call) : first
      const thread =
        !found || followsEarlier
          ? undefined
          : isAsAssumed && 'name' in found
            ? found
            : await readThread(call, tables, place, secretPatterns)
      const fresh = thread ? await newAmong(call, tables, sending.sent, thread) : sent
      const before = thread
        ? { turns: thread.turns.length, last: thread.turns.at(-1)?.seq ?? 0 }
        : (earlier?.extent ?? { turns: 0, last: 0 })
      const write = await writing<WriteResult | AsknownError>(
        call,
        fresh.map(({ draft }) => draft),
        { accepted: (result) => result, refused: (error) => error },
      )
      await write.search?.(tables)
      return {
        sending,
        before,
        fresh,
        write,
        loaded: await write.load(tables, await write.needs(tables)),
      }
    },

    async decide({ sending, before, fresh, write, loaded }, soFar) {
      const { plan, conclude, ...resolution } = await write.decide(loaded, soFar)
      const denied = fresh.flatMap(({ position }, at) => {
        const step = plan[at]
        return step instanceof AsknownError && step.code !== 'ERASED'
          ? refusalOf(step, position)
          : []
      })
      // If every turn is refused, fail the call, so that the caller does not take it for success.
      if (denied[0] && withoutRefusals(plan).length === 0) throw toError(denied[0])
      const read = fresh.flatMap(({ by }, at) => {
        const step = plan[at]
        const isRead = request.extract === 'all' || (request.extract === 'own' && by === 'user')
        return isRead && !(step instanceof AsknownError) && step?.outcome === 'stored'
          ? step.memory.id
          : []
      })
      for (const row of queueNew(read, termsOf(call.runtime), soFar.state))
        resolution.changes.extractions.push(row)
      const seqs = plan.flatMap((step) =>
        !(step instanceof AsknownError) && step?.outcome === 'stored' ? step.memory.seq : [],
      )
      const endsAlike =
        fresh.at(-1) === sending.sent.at(-1) || sending.sent.length === before.turns + seqs.length
      const extent = endsAlike
        ? { turns: before.turns + seqs.length, last: seqs.at(-1) ?? before.last }
        : undefined
      return {
        ...resolution,
        conclude: async (tables) => ({
          result: resultOf(sending, { fresh, denied, results: await conclude(tables) }),
          sending,
          extent,
        }),
      }
    },
  }
}

function resultOf(
  { sent, unfit, messages, earlier }: Sending,
  {
    fresh,
    denied,
    results,
  }: { fresh: Sent[]; denied: Refusal[]; results: (WriteResult | AsknownError)[] },
): CaptureResult {
  const stored = fresh.flatMap(({ by }, at) => {
    const result = results[at] as WriteResult | AsknownError
    return result instanceof AsknownError ? [] : { by, ...result }
  })
  const refused = [...unfit, ...denied].sort((a, b) => a.position - b.position)
  const accountedFor = unique([...sent, ...refused].map(({ position }) => position))
  return {
    ids: idsOf(stored),
    stored: stored.length,
    known: (earlier?.turns ?? 0) + sent.length - fresh.length,
    erased: fresh.length - stored.length - denied.length,
    skipped: messages - accountedFor.length - (earlier ? earlier.messages - earlier.skipped : 0),
    refused,
    held: stored.filter(({ standing }) => standing !== 'current').length,
    others: stored.filter(({ by }) => by === 'other').length,
    redacted: unique(stored.flatMap(({ redacted }) => redacted)).sort(),
  }
}
