import * as z from 'zod'
import { unique } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import { memoryId } from '../../model/ids.ts'
import { LIMITS } from '../../model/limits.ts'
import { isOpen, type Lifting, type Mark, type NewMark } from '../../model/standing/marks.ts'
import type { Instant } from '../../model/time.ts'
import { listOf } from '../../model/validation.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import type { Call } from '../gate/call.ts'
import { operation, withOptions } from '../gate/operation.ts'
import { expectLive, lookUp } from '../read/lookup.ts'
import { authorityOf } from '../revise/authority.ts'
import { addMarks } from '../revise/marking.ts'
import { type ChangeResult, changeResult, resultFor } from '../revise/outcome.ts'
import { statementOf } from '../write/claims.ts'
import { asksToRetract, type Case, casesOf } from './cases.ts'

const byId = z.strictObject({ id: memoryId })

const shared = {
  permission: 'review',
  input: byId,
  output: changeResult,
  request: (id: string) => ({ id }),
  names: ({ id }: { id: string }) => [id],
} as const

const acceptInput = byId.extend({
  /** Of the memories in `against`, those that give way. The others stay. Default: all. */
  only: listOf(memoryId, LIMITS.relatives).optional(),
})
export type AcceptOptions = Omit<z.input<typeof acceptInput>, 'id'>

/** A case that is being settled, inside its commit. */
interface Hearing extends Case {
  tables: Tables
  /** Who makes a mark, and when. */
  signed: Pick<NewMark, 'actor' | 'origin' | 'at'>
  close(questions: readonly Mark[], outcome: Lifting['outcome']): Promise<void>
  /** The digests by which the memory's text and values are remembered, if it is rejected. */
  digests(): Promise<string[]>
}

export const accept = operation({
  ...shared,
  name: 'review.accept',
  input: acceptInput,
  request: (id: string, options?: AcceptOptions) => withOptions({ id }, options),
  run: ({ id, only }, call) =>
    settle(id, call, async (hearing) => {
      const { tables, memory, questions, against, signed } = hearing
      if (only?.some((given) => !against.some((other) => other.id === given))) {
        const remedy = 'Take the ids from the against of its item in the queue.'
        throw new AsknownError('INVALID_INPUT', `only: one is not in question here. ${remedy}`)
      }
      const isSpared = (mark: Mark): boolean =>
        mark.other !== undefined && only !== undefined && !only.includes(mark.memory)
      const granted = questions.filter((mark) => !isSpared(mark))
      await hearing.close(questions.filter(isSpared), 'coexisting')
      await hearing.close(granted, 'accepted')
      await forgive(hearing)
      const changes = granted.flatMap(({ type, memory: target, other }): NewMark[] => {
        const change = { ...signed, memory: target, other }
        if (type === 'hold') return []
        const replaces = type === 'replace' || type === 'conflict'
        return [
          replaces ? { ...change, type: 'replace', from: memory.validFrom } : { ...change, type },
        ]
      })
      await addMarks(tables, changes)
    }),
})

export const reject = operation({
  ...shared,
  name: 'review.reject',
  run: ({ id }, call) =>
    settle(id, call, async (hearing) => {
      const { tables, memory, questions, signed } = hearing
      await hearing.close(questions, 'rejected')
      // A memory is not to blame for what someone else proposed about it.
      const isOwnWord = (mark: Mark): boolean =>
        !asksToRetract(mark) && mark.actor === memory.actor && mark.origin === memory.origin
      if (!questions.some(isOwnWord)) return
      await addMarks(tables, [{ ...signed, type: 'reject', memory: id }])
      await tables.rejections.insert(id, await hearing.digests())
    }),
})

export const coexist = operation({
  ...shared,
  name: 'review.coexist',
  run: ({ id }, call) =>
    settle(id, call, async (hearing) => {
      await hearing.close(hearing.questions, 'coexisting')
      await forgive(hearing)
    }),
})

/** What a reviewer lets in is no longer held for having been rejected. */
async function forgive({ tables, questions, digests }: Hearing): Promise<void> {
  if (questions.some(({ type }) => type === 'hold'))
    await tables.rejections.remove('digest', await digests())
}

function settle(
  id: string,
  call: Call,
  verdict: (hearing: Hearing) => Promise<void>,
): Promise<ChangeResult> {
  return call.commit(async (tables, now) => {
    const { actor } = call.caller
    const { memory, filing } = expectLive(await lookUp(call, tables, [id]), id, now)
    const found = (await casesOf(call, tables, [id], now)).get(id)
    if (!found) throw await noCase(tables, id, now)
    await verdict({
      ...found,
      tables,
      signed: { actor, origin: authorityOf(call.caller), at: now },
      close: (questions, outcome) => tables.marks.lift(questions, { at: now, outcome, actor }),
      async digests() {
        const claims = await tables.claims.find('memory', [id])
        const held = claims.filter((claim) => claim.held)
        const judged = held.length > 0 ? held : claims
        return unique([
          filing.digest,
          ...judged.map((c) => statementOf(c, memory.scope, call.keys)),
        ])
      },
    })
    call.record({ memories: [id, ...found.against.map((other) => other.id)] })
    return resultFor(call, tables, memory, now)
  })
}

async function noCase({ marks }: Tables, id: string, now: Instant): Promise<AsknownError> {
  const isChallenged = (await marks.find('memory', [id])).some((m) => m.other && isOpen(m, now))
  const remedy = isChallenged
    ? 'Give the id of the newer memory that stands against it, as the queue lists it.'
    : 'It may have been settled, or have expired. List the queue to see what waits.'
  return new AsknownError('NOT_FOUND', `Memory ${id} does not wait for review. ${remedy}`)
}
