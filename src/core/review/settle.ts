import * as z from 'zod'
import { AsknownError } from '../../model/errors.ts'
import { memoryId } from '../../model/ids.ts'
import { LIMITS } from '../../model/limits.ts'
import { isOpen } from '../../model/marks/marks.ts'
import { toAllProjects } from '../../model/scope.ts'
import type { OutcomeType } from '../../model/trust/score.ts'
import { identifier, listOf } from '../../model/validation.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import { resume } from '../extraction/queue.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { expectLive, lookUp } from '../lookup/lookup.ts'
import { expectOwnUser } from '../marks/authority.ts'
import { type ChangeResult, changeResult, resultFor } from '../marks/outcome.ts'
import { moveMemory } from '../revise/move.ts'
import { judge } from '../writers/judgement.ts'
import { casesOf, questionIdOf } from './cases.ts'
import { ReviewDecision } from './decision.ts'

const byId = z.strictObject({
  id: memoryId,
  /** The `questionId` of the item that was read. If the question has changed since, the call fails with `CONFLICT`. */
  questionId: identifier.optional(),
})
export type VerdictOptions = Omit<z.input<typeof byId>, 'id'>

const shared = {
  permission: 'review',
  input: byId,
  output: changeResult,
  names: ({ id }: { id: string }) => [id],
} as const

const acceptInput = byId.extend({
  /** The memories in `against` to end. The others stay in use. Default: all. */
  only: listOf(memoryId, LIMITS.relatives).optional(),
})
export type AcceptOptions = Omit<z.input<typeof acceptInput>, 'id'>

export const accept = operation({
  ...shared,
  name: 'review.accept',
  summary: 'Accept a memory that waits for review',
  args: ['id', '...'],
  input: acceptInput,
  run: ({ only, ...asked }, call) =>
    settle(asked, call, (decision) => {
      const against = decision.case.against.map((other) => other.id)
      if (only?.some((given) => !against.includes(given))) {
        const remedy = 'Take the ids from "against" in its review item.'
        throw new AsknownError('INVALID_INPUT', `only: an id is not part of this review. ${remedy}`)
      }
      const spared = only ? against.filter((other) => !only.includes(other)) : []
      // A memory in one user's scope replaces a shared one for that user alone, and needs no check.
      if (decision.case.memory.scope.user === undefined) {
        for (const other of decision.case.against.filter(({ id }) => !spared.includes(id)))
          expectOwnUser(call.caller, other)
      }
      return decision.accept(spared)
    }),
})

export const reject = operation({
  ...shared,
  name: 'review.reject',
  summary: 'Reject a memory that waits for review',
  args: ['id', '...'],
  run: (asked, call) => settle(asked, call, (decision) => decision.reject()),
})

export const coexist = operation({
  ...shared,
  name: 'review.coexist',
  summary: 'Keep both sides of a conflict',
  args: ['id', '...'],
  run: (asked, call) => settle(asked, call, (decision) => decision.coexist()),
})

function settle(
  { id, questionId }: z.output<typeof byId>,
  call: Call,
  verdict: (decision: ReviewDecision) => Promise<OutcomeType | undefined>,
): Promise<ChangeResult> {
  return call.commit(async (tables, now) => {
    const stored = expectLive(await lookUp(call, tables, [id]), id, now)
    const found = (await casesOf(call, tables, [id])).get(id)
    if (!found) throw await noCase(call, tables, id)
    if (questionId !== undefined && questionId !== questionIdOf(found)) {
      const cause = `The question about memory ${id} has changed since it was read.`
      throw new AsknownError('CONFLICT', `${cause} Read it again, and then decide.`)
    }
    for (const memory of [found.memory, ...found.against]) call.access.expect('review', memory)
    expectOwnUser(call.caller, found.memory)
    const decision = new ReviewDecision(call, tables, stored, found, now)
    const outcome = await verdict(decision)
    await resume(tables, stored)
    const trust = outcome && (await judge(call, tables, stored.memory, outcome))
    if (decision.grantsMove) {
      const { memory } = stored
      return moveMemory(call, tables, { memory, target: toAllProjects(memory.scope) }, now)
    }
    call.record({ memories: [id, ...found.against.map((other) => other.id)] })
    return { ...(await resultFor(call, tables, stored.memory)), ...trust }
  })
}

async function noCase(call: Call, { marks }: Tables, id: string): Promise<AsknownError> {
  const isChallenged = (await marks.find('memory', [id])).some(
    (m) => m.other && isOpen(m, call.present),
  )
  const remedy = isChallenged
    ? 'Give the id of the newer memory that stands against it, as the queue lists it.'
    : 'It may have been settled, or have expired. List the queue to see what waits.'
  return new AsknownError('NOT_FOUND', `Memory ${id} does not wait for review. ${remedy}`)
}
