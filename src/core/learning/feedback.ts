import * as z from 'zod'
import type { Head } from '../../model/audit/chain.ts'
import { parseDetail, RECALLS } from '../../model/audit/event.ts'
import { unique } from '../../model/collections.ts'
import { AsknownError, unlessFault } from '../../model/errors.ts'
import { isMemoryId, memoryId } from '../../model/ids.ts'
import { type Signal, traitsOf } from '../../model/learning/features.ts'
import { learn, STAGES } from '../../model/learning/taste.ts'
import { LIMITS } from '../../model/limits.ts'
import { isWithin, type LocalScope } from '../../model/scope.ts'
import { toItem } from '../../model/standing/item.ts'
import { listOf } from '../../model/validation.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { lookUp } from '../lookup/lookup.ts'
import { learningOf } from '../runtime/runtime.ts'
import { unlearnErased } from '../scrub/unlearn.ts'
import { statusOf } from '../writers/writers.ts'
import { giverOf, learnerOf } from './learner.ts'

/** Readers rarely look past this many items of a bundle, so a lack of feedback on later items means nothing. */
const NOTICED_ITEMS = 10

const ids = listOf(memoryId, LIMITS.recallItems).default([])

const input = z
  .strictObject({
    bundle: memoryId,
    /** The ids of the bundle's memories that helped, and of those that did not. */
    useful: ids,
    useless: ids,
  })
  .refine(({ useful, useless }) => useful.length + useless.length > 0, {
    path: ['useful'],
    error: 'name at least one memory here or in useless',
  })
  .refine(({ useful, useless }) => !useful.some((id) => useless.includes(id)), {
    path: ['useless'],
    error: 'must not name a memory that is also useful',
  })
export type Feedback = Omit<z.input<typeof input>, 'bundle'>

const result = z.object({
  /** How many memories this user has now called useful or useless, and the resulting stage of learning. */
  signals: z.int(),
  stage: z.enum(STAGES),
})
export type FeedbackResult = z.output<typeof result>

export const feedback = operation({
  name: 'feedback',
  summary: 'Say which memories of a bundle helped',
  args: ['bundle', '...'],
  permission: 'write',
  input,
  output: result,
  async run({ bundle, useful, useless }, call) {
    const { tenant, actor } = call.caller
    const learning = learningOf(call.runtime)
    const recalled = await recalledIn(call, bundle)
    const named = unique([...useful, ...useless])
    expectAmong(named, recalled.memories)

    const noticed = recalled.memories.slice(0, Math.min(NOTICED_ITEMS, recalled.relevance.length))
    const given = await call.read(async (tables) => {
      const now = call.present.clock
      if ((await statusOf(tables, call.caller, now)) !== 'trusted') {
        const cause = 'This actor is on probation or blocked, so its feedback is not taken.'
        throw new AsknownError('FORBIDDEN', `${cause} An owner can lift that with actors reset.`)
      }
      const { live } = await lookUp(call, tables, unique([...noticed, ...named]))
      return recalled.memories.flatMap((id, at): Signal[] => {
        const { memory } = live.get(id) ?? {}
        if (!memory) return []
        return [
          {
            bundle,
            memory: id,
            grade: Number(useful.includes(id)) - Number(useless.includes(id)),
            relevance: recalled.relevance[at] ?? 100,
            project: recalled.scope.project,
            traits: traitsOf(
              toItem(memory, call.caller, { standing: 'current' }, call.present),
              now,
            ),
            at: now,
          },
        ]
      })
    })

    call.record({ memories: named })
    await call.finish('ok')
    const learner = learnerOf(call, recalled.scope)
    const from = { learner, source: recalled.source, giver: giverOf(call, actor) }
    const taste = await learning.write(tenant, async ({ signals, tastes, progress }) => {
      // Rewind to `recalled.head`, so that any erasure that this call missed is applied again below.
      const place = (await progress.load()) ?? { head: recalled.head, isUnscrubbed: false }
      await progress.save(
        place.head.size > recalled.head.size ? { ...place, head: recalled.head } : place,
      )
      const added = given.filter(({ grade }) => grade !== 0).length
      if (added > 0) await signals.add(from, given, call.caller.oversees)
      // After a trim, retrain from scratch: a weight must not outlive its signals, since erasure finds it through them.
      const isTrimmed = (await signals.trim(learner)).length > 0
      const before = isTrimmed ? undefined : await tastes.of(learner)
      const learned = learn(await signals.of(learner), before, added)
      await tastes.save(learner, learned)
      return learned
    })
    await unlessFault(unlearnErased(call.runtime, tenant))
    return { signals: taste.signals, stage: taste.stage }
  },
})

interface Recalled {
  memories: string[]
  relevance: number[]
  scope: LocalScope
  /** The log's id for that scope. */
  source: string
  /** The log's head at the time of this read. */
  head: Head
}

/** Reads a bundle from its audit event, so that a recall need not store anything for feedback, not even the query. */
function recalledIn({ runtime, caller }: Call, bundle: string): Promise<Recalled> {
  return runtime.log.read(caller.tenant, async ({ events, names }) => {
    const event = await events.byId(bundle)
    const isRecall = event && RECALLS.includes(event.action) && event.outcome === 'ok'
    const name = isRecall && (await names.usedBy([event])).find(({ id }) => id === event.scope)
    const isOwn = name && (caller.oversees || name.scope.user === caller.scope.user)
    if (!isOwn || !isWithin(name.scope, caller.scope)) {
      const cause = 'There is no such bundle in this scope.'
      throw new AsknownError('NOT_FOUND', `${cause} Give the id that recall returned.`)
    }
    const { memories = [], relevance = [] } = parseDetail(event.detail) ?? {}
    return { memories, relevance, scope: name.scope, source: name.id, head: await events.head() }
  })
}

function expectAmong(named: readonly string[], memories: readonly string[]): void {
  const stranger = named.find((id) => !memories.includes(id))
  if (stranger === undefined) return
  const cause = `${isMemoryId(stranger) ? `Memory ${stranger}` : 'One of the ids'} is not in that bundle.`
  throw new AsknownError('NOT_FOUND', `${cause} Name only memories that it gave.`)
}
