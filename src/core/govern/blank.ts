import { groupBy, unique } from '../../model/collections.ts'
import { blanksAfter } from '../../model/facts/blanks.ts'
import type { Claim } from '../../model/facts/claim.ts'
import { isLink, type Mark } from '../../model/standing/marks.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'

/**
 * Empties the claims and marks of memories that are being erased. What stays has only ids, hashes
 * and times, and is just enough that nothing which they had displaced comes back.
 */
export async function leaveBlanks(tables: Tables, ids: readonly string[]): Promise<void> {
  const claims = await tables.claims.find('memory', ids)
  await blankClaims(tables, claims)
  await tables.rejections.remove('memory', ids)

  const claimants = new Set(claims.map(({ memory }) => memory))
  const decidesBlanks = ({ memory, type, question }: Mark): boolean =>
    claimants.has(memory) && (type === 'hold' || (!question && !isLink(type)))
  const outlivesAuthor = ({ type, question }: Mark): boolean =>
    type === 'depends_on' || (!question && !isLink(type))
  const on = await tables.marks.find('memory', ids)
  const by = await tables.marks.find('other', ids)
  await tables.marks.remove([
    ...on.filter((mark) => !decidesBlanks(mark)),
    ...by.filter((mark) => !outlivesAuthor(mark)),
  ])
  await tables.marks.dropNames([...on, ...by])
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
  await tables.claims.overwrite(blanks)
}
