import * as z from 'zod'
import { memoryId } from '../../model/ids.ts'
import { fateOf, isVoiding, type Mark, type NewMark } from '../../model/marks/marks.ts'
import { operation } from '../gate/operation.ts'
import { expectLive, lookUp } from '../lookup/lookup.ts'
import { authorityOf, isChallenge } from '../marks/authority.ts'
import { spareOtherWriters } from '../marks/hand-over.ts'
import { addMarks } from '../marks/marking.ts'
import { changeResult, resultFor } from '../marks/outcome.ts'
import { propose } from '../marks/propose.ts'
import { judge } from '../writers/judgement.ts'
import { writerOf } from '../writers/writers.ts'

const input = z.strictObject({
  id: memoryId,
  /** `withdraw`, the default: the memory is no longer vouched for. `void`: it was never true. */
  mode: z.enum(['withdraw', 'void']).default('withdraw'),
})
export type RetractOptions = Omit<z.input<typeof input>, 'id'>

export const retract = operation({
  name: 'retract',
  summary: 'Retract a memory',
  args: ['id', '...'],
  permission: 'write',
  input,
  output: changeResult,
  names: ({ id }) => [id],
  run: ({ id, mode }, call) =>
    call.commit(async (tables, now) => {
      const { caller } = call
      const { memory } = expectLive(await lookUp(call, tables, [id]), id, now)
      const origin = authorityOf(caller)
      const mark: NewMark = { type: mode, memory: id, actor: caller.actor, origin, at: now }
      const challenges = isChallenge(call.access, origin, mode, memory)
      const earlier = await tables.marks.find('memory', [id])
      const isOnProbation = writerOf(call)?.status === 'probation'
      const hold = isOnProbation ? 'probation' : challenges && 'challenge'
      if (!isDone(mark, hold ? earlier : ownAmong(earlier, caller.actor)))
        await addMarks(tables, hold ? propose(mark, hold, earlier, call.present) : [mark])
      await spareOtherWriters(call, tables)
      call.record({ memories: [id], how: mode })
      const verdict = mode === 'void' && (await judge(call, tables, memory, 'voided'))
      return { ...(await resultFor(call, tables, memory)), ...verdict }
    }),
})

/** The actor's own marks, except those made on request. Any other retraction may be undone, so it does not count. */
function ownAmong(earlier: readonly Mark[], actor: string): Mark[] {
  const wasRequested = ({ at }: Mark): boolean =>
    earlier.some(({ lifted }) => lifted?.outcome === 'accepted' && lifted.at === at)
  return earlier.filter((mark) => mark.actor === actor && !wasRequested(mark))
}

function isDone(mark: NewMark, earlier: readonly Mark[]): boolean {
  const { retraction } = fateOf(earlier, mark.at)
  return retraction !== undefined && (isVoiding(retraction) || !isVoiding(mark))
}
