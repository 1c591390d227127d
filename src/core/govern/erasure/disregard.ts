import * as z from 'zod'
import { groupBy, idsOf } from '../../../model/collections.ts'
import { AsknownError } from '../../../model/errors.ts'
import type { NewMark } from '../../../model/marks/marks.ts'
import { fateOf } from '../../../model/marks/marks.ts'
import type { Outline } from '../../../model/memory/memory.ts'
import { isHistory, sourceOf } from '../../../model/memory/memory.ts'
import { isStronger } from '../../../model/origin.ts'
import { operation } from '../../gate/operation.ts'
import { outlinesInReach } from '../../lookup/lookup.ts'
import { authorityOf } from '../../marks/authority.ts'
import { addMarks } from '../../marks/marking.ts'
import { propose } from '../../marks/propose.ts'
import { writerOf } from '../../writers/writers.ts'
import { spreadOf } from './spread.ts'
import { memoriesOn, subject } from './subject.ts'

const output = z.object({
  /** How many memories on the subject are now retracted, including those that already were. */
  retracted: z.int(),
  /** How many more were sent to review, because an owner stated them and the caller may not retract them. */
  waiting: z.int(),
})
export type Disregarding = z.output<typeof output>

export const disregard = operation({
  name: 'disregard',
  summary: 'Retract what a user has said on a subject',
  args: ['subject'],
  permission: 'write',
  input: z.strictObject({ subject }),
  output,
  run: (request, call) =>
    call.commit(async (tables, now) => {
      const { caller } = call
      if (writerOf(call)?.status === 'probation')
        throw new AsknownError(
          'FORBIDDEN',
          'A writer on probation cannot retract by subject. Ask an owner.',
        )
      const found = await memoriesOn(tables, caller.scope, request.subject)
      const named = await tables.memories.filings('id', found.ids)
      const spread = await spreadOf(tables, named, { spared: idsOf(found.spared) })
      const readable = await outlinesInReach(tables, call.clearance, idsOf(spread.memories))
      // A framework's verbatim chat history must stay complete, and is never recalled anyway.
      const own = [...readable.values()].filter(
        (memory) => memory.scope.user === caller.scope.user && !isHistory(memory),
      )
      for (const memory of own) call.access.expect('write', memory)

      const origin = authorityOf(caller)
      // Turns never need review: the user is retracting their own words, whoever captured them.
      const mustAsk = (memory: Outline): boolean =>
        memory.kind !== 'turn' && isStronger(memory.origin, origin)
      const earlier = groupBy(await tables.marks.find('memory', idsOf(own)), ({ memory }) => memory)
      const standing = own.filter(({ id }) => !fateOf(earlier.get(id) ?? [], now).retraction)
      const marks = standing.flatMap((memory) => {
        const mark: NewMark = {
          type: 'withdraw',
          memory: memory.id,
          actor: caller.actor,
          origin,
          at: now,
        }
        return mustAsk(memory)
          ? propose(mark, 'challenge', earlier.get(memory.id) ?? [], call.present)
          : mark
      })
      const made = { type: 'spare', actor: caller.actor, origin, at: now } as const
      const withdrawn = new Set(idsOf(standing))
      const spares = found.spared
        .filter((quote) => withdrawn.has(sourceOf(quote)?.id ?? ''))
        .map(({ id }) => ({ ...made, memory: id }))
      await addMarks(tables, [...marks, ...spares])
      call.record({ memories: marks.map(({ memory }) => memory), how: 'withdraw' })
      const waiting = standing.filter(mustAsk).length
      return { retracted: own.length - waiting, waiting }
    }),
})
