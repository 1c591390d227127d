import { chunks } from '../../model/collections.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Scope } from '../../model/scope.ts'
import type { Item } from '../../model/standing/item.ts'
import { withdrawerFor } from './catalogue.ts'
import { type ImportTarget, memoriesIn } from './target.ts'

/**
 * The imported passages in a scope that someone other than an import retracted, corrected or replaced.
 * All sources are searched, because a moved file has a new label and must not restore those passages.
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
  // If the successor has the same ref, an import made the replacement.
  return [...retracted, ...replaced.filter(({ ref, reason }) => refs.get(reason?.memory) !== ref)]
}
