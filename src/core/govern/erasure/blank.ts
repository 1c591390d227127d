import { groupBy, unique } from '../../../model/collections.ts'
import { blanksAfter } from '../../../model/facts/blanks.ts'
import type { Claim } from '../../../model/facts/claim.ts'
import { type Mark, natureOf, outlivesOther } from '../../../model/marks/marks.ts'
import { type LocalScope, userOf } from '../../../model/scope.ts'
import type { Instant } from '../../../model/time.ts'
import type { Formed } from '../../../storage/memory/memories.ts'
import type { Tables } from '../../../storage/memory/tables.ts'
import { inheritedMarks } from '../../lookup/inheritance.ts'

/**
 * Blanks the claims and marks of erased memories. Only ids, hashes and times remain: just enough to stop the values
 * and memories that they superseded from becoming current again.
 */
export async function leaveBlanks(tables: Tables, ids: readonly string[]): Promise<void> {
  const claims = await tables.claims.find('memory', ids)
  await blankClaims(tables, claims)
  await tables.rejections.remove('memory', ids)

  const claimants = new Set(claims.map(({ memory }) => memory))
  const on = await tables.marks.find('memory', ids)
  const by = await tables.marks.find('other', ids)
  const changesBy = by.filter((mark) => natureOf(mark) === 'change')
  // Keep the holds and changes on a memory with claims, since they decide whether its blanks count.
  const decidesBlanks = (mark: Mark): boolean =>
    claimants.has(mark.memory) && ['hold', 'change'].includes(natureOf(mark))
  await tables.marks.remove([
    ...on.filter((mark) => !decidesBlanks(mark)),
    ...by.filter((mark) => !outlivesOther(mark)),
  ])
  await tables.marks.dropNames([...on, ...changesBy])
}

/** Once a whole user is erased, no older value is left for blanks to suppress. Dropping them lets the user start afresh. */
export async function dropBlanksOfUser(
  { tombstones, claims, marks }: Tables,
  hashed: LocalScope,
  at: Instant,
): Promise<void> {
  if (userOf(hashed) === undefined) return
  const all = await tombstones.within(hashed)
  const ids = all.filter(({ erasedAt }) => erasedAt <= at).map(({ id }) => id)
  const topics = unique((await claims.find('memory', ids)).map(({ topic }) => topic))
  // A claim that was lost in a restore has a blank but no tombstone, so find the blanks by topic.
  const blanks = (await claims.find('topic', topics)).filter(({ erased }) => erased)
  const later = new Set(all.filter(({ erasedAt }) => erasedAt > at).map(({ id }) => id))
  await claims.remove(blanks.filter(({ memory }) => !later.has(memory)))
  await marks.remove(await marks.find('memory', ids))
}

/** Copies a quote's inherited marks onto the quote itself, because its blanks will have no link to its turn. */
export async function keepInherited(tables: Tables, memories: readonly Formed[]): Promise<void> {
  const inherited = await inheritedMarks(tables, memories)
  tables.marks.insert(
    inherited.map((mark) => ({
      mark: { ...mark, seq: ++tables.state.lastMark },
      ...{ shelf: 0, slot: 0, hidesFrom: undefined },
    })),
  )
}

async function blankClaims(tables: Tables, erased: readonly Claim[]): Promise<void> {
  if (erased.length === 0) return
  const memories = new Set(erased.map(({ memory }) => memory))
  const definitions = await tables.definitions.named(unique(erased.map(({ key }) => key)))
  const manyValued = new Set(definitions.filter(({ many }) => many).map(({ key }) => key))
  const affected = await tables.claims.find('fact', unique(erased.map(({ fact }) => fact)))
  const blanks = [...groupBy(affected, ({ fact }) => fact).values()].flatMap((claims) =>
    blanksAfter(claims, memories, { hasMembers: claims.some(({ key }) => manyValued.has(key)) }),
  )
  await tables.claims.remove(blanks)
  tables.claims.insert(blanks)
}
