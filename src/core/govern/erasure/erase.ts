import { groupBy, keyBy, unique, unlessEmpty } from '../../../model/collections.ts'
import { sourceOf } from '../../../model/memory.ts'
import type { LocalScope } from '../../../model/scope.ts'
import type { Instant } from '../../../model/time.ts'
import type { FiledId } from '../../../storage/memory/memories.ts'
import type { Tables } from '../../../storage/memory/memory-store.ts'
import { closeTurnsOf } from '../../extraction/queue.ts'
import type { Call } from '../../gate/call.ts'
import { keepInherited, leaveBlanks } from './blank.ts'
import { oweScrub } from './scrub.ts'

export interface Erasure {
  at: Instant
  /** Whether the erased text is refused from now on. */
  block: boolean
  seal(scope: LocalScope): LocalScope
}

/** The memories, and whatever cites one of them, directly or not, in any scope. */
export async function withDerived(
  tables: Tables,
  memories: readonly FiledId[],
): Promise<FiledId[]> {
  const found = keyBy(memories, ({ id }) => id)
  for (let newest = [...found.keys()]; newest.length > 0; ) {
    const citations = await tables.citations.find('cited', newest)
    newest = unique(citations.map(({ citing }) => citing)).filter((id) => !found.has(id))
    for (const derived of await tables.memories.filings('id', newest))
      found.set(derived.id, derived)
  }
  return [...found.values()]
}

/** Takes memories out of every table, and leaves a tombstone for each. */
export async function erase(
  tables: Tables,
  memories: readonly FiledId[],
  { at, block, seal }: Erasure,
): Promise<void> {
  if (memories.length === 0) return
  const ids = memories.map(({ id }) => id)
  const formed = await tables.memories.formsOf(ids)
  // Another run or definition may well have the same words.
  const mayRecur = new Set(formed.filter((one) => !sourceOf(one)).map(({ id }) => id))
  await keepInherited(tables, formed)
  const byShelf = groupBy(memories, ({ shelf }) => shelf)
  for (const shelf of await tables.shelves.byIds([...byShelf.keys()])) {
    const erased = byShelf.get(shelf.id) ?? []
    const slots = erased.map(({ slot }) => slot)
    const remains = { scope: seal(shelf.scope), private: shelf.private, erasedAt: at }
    await tables.postings.remove(shelf.id, slots)
    await tables.decks.blank(shelf.id, slots)
    await tables.vectors.remove(shelf.id, slots)
    await tables.tombstones.insert(
      erased.map(({ id, digest }) => ({
        ...remains,
        id,
        digest: block && !mayRecur.has(id) ? digest : undefined,
      })),
    )
  }
  await tables.memories.remove(ids)
  await leaveBlanks(tables, ids)
  await tables.citations.removeMadeBy(ids)
  await tables.sightings.remove(ids)
  await tables.extractions.remove(ids)
  if (block) await closeTurnsOf(tables, formed)
  await (block ? tables.idempotency.dropInputs(ids) : tables.idempotency.remove(ids))

  const touched = unique(
    memories.flatMap(({ shelf, writtenFrom }) => [shelf, writtenFrom ?? shelf]),
  )
  await tables.decks.remove(await tables.shelves.removeUnused(touched))
  oweScrub(tables.state)
}

/** A call's own erasure, which its event lists for the ledger. `scope` is given if all of that was asked for. */
export async function eraseAndRecord(
  call: Call,
  tables: Tables,
  memories: readonly FiledId[],
  { at, block, scope }: Omit<Erasure, 'seal'> & { scope?: LocalScope | undefined },
): Promise<void> {
  const seal = (plain: LocalScope): LocalScope => call.keys.seal(call.caller.tenant, plain)
  const ids = memories.map(({ id }) => id)
  const voidings = (await tables.marks.find('memory', ids)).filter(
    ({ type, question, lifted }) => (type === 'void' || type === 'reject') && !question && !lifted,
  )
  await erase(tables, memories, { at, block, seal })
  const voided = unlessEmpty(unique(voidings.map(({ memory }) => memory)))
  call.record({ ledger: true, memories: ids, voided, block })
  if (!scope) return
  const whole = { scope: seal(scope), erasure: call.id }
  await tables.erasedScopes.insert(whole, at)
  // Encrypted, so that the chain does not show which erasures were of the same scope.
  call.record({ erasedScope: call.keys.encrypt(JSON.stringify(whole)) })
}
