import { isDeepStrictEqual } from 'node:util'
import { isErasure } from '../../model/audit/event.ts'
import { unique } from '../../model/collections.ts'
import { learn } from '../../model/learning/taste.ts'
import type { LearningTables } from '../../storage/learning/learning-store.ts'
import { ledgerSince } from '../log/entries.ts'
import { contentsOf, learningOf, type Runtime } from '../runtime/runtime.ts'

/**
 * Applies the ledger to the learning store: drops the feedback on each erased memory, and from each erased scope.
 * Following the ledger lets an erasure reach it after a crash too. Returns whether the bytes were scrubbed too.
 */
export async function unlearnErased(
  runtime: Runtime,
  tenant: string,
  lockTimeoutMs?: number,
): Promise<boolean> {
  const learning = learningOf(runtime)
  const before = await learning.read(tenant, ({ progress }) => progress.load())
  if (!before) return true
  const { keys } = contentsOf(runtime)
  const { erasures, head } = await runtime.log.read(tenant, async (log) => ({
    erasures: (await ledgerSince(log, before.head, keys)).filter(isErasure),
    head: await log.events.head(),
  }))
  if (erasures.length === 0 && !before.isUnscrubbed) return true

  const after = await learning.write(tenant, async (tables) => {
    const { signals, progress } = tables
    // Concurrent feedback may have rewound the position. Do not advance it then, so that the feedback is checked too.
    if (isDeepStrictEqual(await progress.load(), before)) await progress.save({ ...before, head })
    const learners = [
      ...(await signals.removeWhere(
        'memory',
        erasures.flatMap(({ memories = [] }) => memories),
      )),
      ...(await signals.removeWhere(
        'source',
        erasures.flatMap(({ names = [] }) => names),
      )),
    ]
    await relearn(tables, unique(learners))
    // Scrub even if no row was deleted now, since a row that was trimmed earlier may have left its bytes.
    const place = { ...((await progress.load()) ?? before), isUnscrubbed: true }
    await progress.save(place)
    return place
  })
  if (!(await learning.scrub(lockTimeoutMs))) return false
  await learning.write(tenant, async ({ progress }) => {
    const isSame = isDeepStrictEqual(await progress.load(), after)
    if (isSame) await progress.save({ ...after, isUnscrubbed: false })
  })
  return true
}

/** Retrains these learners' tastes from scratch, after some of their signals were removed. */
export async function relearn(
  { signals, tastes, progress }: LearningTables,
  learners: readonly string[],
): Promise<void> {
  for (const learner of learners) await tastes.save(learner, learn(await signals.of(learner)))
  const place = learners.length > 0 && (await progress.load())
  if (place) await progress.save({ ...place, isUnscrubbed: true })
}
