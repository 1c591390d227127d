import { chunks } from '../../model/collections.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Scope } from '../../model/scope.ts'
import type { Item } from '../../model/standing/item.ts'
import { withdrawerFor } from './catalogue.ts'
import { type ImportTarget, memoriesIn } from './target.ts'

/**
 * The passages of any source in a scope that someone retracted, corrected or replaced, where no import
 * did that. A file that has moved has another label, and must not bring them back.
 */
export async function takenBackIn(
  target: ImportTarget,
  scope: Scope,
  actor: string,
): Promise<Item[]> {
  const retracted: Item[] = []
  const replaced: Item[] = []
  const standings: Item['standing'][] = ['retracted', 'superseded']
  for await (const item of memoriesIn(target, scope, { actor, standings })) {
    const { ref, kind, standing, reason } = item
    if (ref === undefined || kind === 'turn') continue
    if (reason?.cause === 'replaced') replaced.push(item)
    else if (standing === 'retracted' && reason?.actor !== withdrawerFor(actor))
      retracted.push(item)
  }
  const refs = new Map<string | undefined, string | undefined>()
  const successors = replaced.flatMap(({ reason }) => reason?.memory ?? [])
  for (const ids of chunks(successors, LIMITS.pageItems))
    for await (const { id, ref } of memoriesIn(target, scope, { ids })) refs.set(id, ref)
  // An import's own edit has the label of the passage that it replaces.
  return [...retracted, ...replaced.filter(({ ref, reason }) => refs.get(reason?.memory) !== ref)]
}
