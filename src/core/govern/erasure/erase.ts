import { groupBy, idsOf, keyBy, unique, unlessEmpty } from '../../../model/collections.ts'
import { spellTurn } from '../../../model/conversation/spelling.ts'
import type { Keys } from '../../../model/keys/keys.ts'
import { fateOf, type Mark } from '../../../model/marks/marks.ts'
import { sourceOf } from '../../../model/memory/memory.ts'
import type { LocalScope } from '../../../model/scope.ts'
import { type Instant, LATEST } from '../../../model/time.ts'
import type { FiledId } from '../../../storage/memory/memories.ts'
import type { Tables } from '../../../storage/memory/tables.ts'
import type { LapsedTurn } from '../../../storage/memory/tombstones.ts'
import type { Call } from '../../gate/call.ts'
import { handOver } from '../../marks/hand-over.ts'
import { oweScrub } from '../../scrub/scrub.ts'
import { keepInherited, leaveBlanks } from './blank.ts'
import { reinstateReplaced } from './reinstate.ts'

export interface Erasure {
  at: Instant
  /** Whether the erased text is refused from now on. */
  block: boolean
  /** Set when retention erases the memories. A turn's tombstone then records its position in its thread. */
  hasLapsed?: boolean
  /** The quotes that outlive the turns that they cite. */
  spared?: readonly string[] | undefined
  keys: Keys
  tenant: string
}

/** Takes memories out of every table, and leaves a tombstone for each. */
export async function erase(
  tables: Tables,
  memories: readonly FiledId[],
  { at, block, hasLapsed, spared = [], keys, tenant }: Erasure,
): Promise<void> {
  if (memories.length === 0) return
  const ids = idsOf(memories)
  const formed = await tables.memories.formsOf(ids)
  // Formed memories other than quotes are not blocked: another episode or procedure may have the same text.
  const mayRecur = new Set(formed.filter((one) => !sourceOf(one)).map(({ id }) => id))
  for (const id of await leaveToOtherWriters(tables, new Set(ids), at)) mayRecur.add(id)
  const lapsed = keyBy(hasLapsed ? await tables.memories.turnsAmong(ids) : [], ({ id }) => id)
  await keepInherited(tables, formed)
  const byShelf = groupBy(memories, ({ shelf }) => shelf)
  for (const shelf of await tables.shelves.byIds([...byShelf.keys()])) {
    const erased = byShelf.get(shelf.id) ?? []
    const slots = erased.map(({ slot }) => slot)
    const remains = {
      scope: keys.hashScope(tenant, shelf.scope),
      private: shelf.private,
      erasedAt: at,
    }
    const placeOf = (id: string, digest: string): LapsedTurn | undefined => {
      const { thread, seq = 0, speaker } = lapsed.get(id) ?? {}
      if (!thread) return undefined
      return {
        thread: keys.thread(tenant, shelf.scope, thread),
        seq,
        words: spellTurn(speaker, digest),
      }
    }
    await tables.postings.remove(shelf.id, slots)
    await tables.docValues.blank(shelf.id, slots)
    await tables.vectors.remove(shelf.id, slots)
    tables.tombstones.insert(
      erased.map(({ id, digest }) => ({
        ...remains,
        id,
        digest: block && !mayRecur.has(id) ? digest : undefined,
        turn: placeOf(id, digest),
      })),
    )
  }
  await tables.memories.remove(ids)
  await leaveBlanks(tables, ids)
  await tables.citations.removeMadeBy(ids)
  if (hasLapsed || spared.length > 0) await tables.citations.removeMadeTo(ids)
  await tables.sightings.remove(ids)
  await tables.extractions.remove(ids)
  // A lapsed turn keeps its idempotency key, so that a repeated import recognises it.
  await tables.idempotency.dropInputs(block ? ids : [...lapsed.keys()])
  if (!block) await tables.idempotency.remove(ids.filter((id) => !lapsed.has(id)))

  const touched = unique(
    memories.flatMap(({ shelf, writtenFrom }) => [shelf, writtenFrom ?? shelf]),
  )
  await tables.docValues.remove(await tables.shelves.removeUnused(touched))
  oweScrub(tables.state)
}

/**
 * Promotes a surviving duplicate to replace each erased memory. Returns the erased memories whose text survives in
 * another memory, and so must not be blocked.
 */
async function leaveToOtherWriters(
  tables: Tables,
  going: ReadonlySet<string>,
  at: Instant,
): Promise<string[]> {
  const duplicates = async (end: 'memory' | 'other'): Promise<Mark[]> =>
    (await tables.marks.find(end, [...going])).filter(({ type }) => type === 'duplicate')
  const reserves = (await duplicates('memory')).filter(({ lifted }) => !lifted)
  // The claims of a duplicate never counted, and so leave no blank.
  await tables.claims.remove(
    await tables.claims.find(
      'memory',
      reserves.map(({ memory }) => memory),
    ),
  )
  await handOver(tables, going, {
    at,
    isUndone: ({ type, other = '' }) => type === 'move' && going.has(other),
  })

  const staying = (await duplicates('other')).filter(({ memory }) => !going.has(memory))
  const marks = groupBy(
    await tables.marks.find(
      'memory',
      staying.map(({ memory }) => memory),
    ),
    ({ memory }) => memory,
  )
  const stands = ({ memory }: Mark): boolean => !fateOf(marks.get(memory) ?? [], LATEST).retraction
  return [
    ...reserves.flatMap(({ memory, other = '' }) => (going.has(other) ? [] : memory)),
    ...staying.filter(stands).flatMap(({ other }) => other ?? []),
  ]
}

/** Erases memories, and records them in the call's ledger event. `scope` is set if a whole scope is being erased. */
export async function eraseAndRecord(
  call: Call,
  tables: Tables,
  memories: readonly FiledId[],
  {
    scope,
    ...terms
  }: Pick<Erasure, 'block' | 'hasLapsed' | 'spared'> & { scope?: LocalScope | undefined },
): Promise<void> {
  const {
    keys,
    caller: { tenant },
    present: { clock: at },
  } = call
  const ids = idsOf(memories)
  const voidings = (await tables.marks.find('memory', ids)).filter(
    ({ type, question, lifted }) => (type === 'void' || type === 'reject') && !question && !lifted,
  )
  if (scope) await reinstateReplaced(tables, ids, call.now)
  await erase(tables, memories, { ...terms, at, keys, tenant })
  const voided = unlessEmpty(unique(voidings.map(({ memory }) => memory)))
  const { block, spared = [] } = terms
  call.record({ ledger: true, memories: ids, voided, block, spared: unlessEmpty([...spared]) })
  if (!scope) return
  const whole = { scope: keys.hashScope(tenant, scope), erasure: call.id }
  await tables.erasedScopes.insert(whole, at)
  // Encrypted, so that the chain does not show which erasures were of the same scope.
  call.record({ erasedScope: keys.encrypt(JSON.stringify(whole)) })
}
