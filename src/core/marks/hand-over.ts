import { groupBy, keyBy } from '../../model/collections.ts'
import { isBeyondUser } from '../../model/identity.ts'
import {
  endsMemory,
  isPlainRetraction,
  keepsInReserve,
  type Mark,
  type NewMark,
  natureOf,
} from '../../model/marks/marks.ts'
import type { Outline } from '../../model/memory/memory.ts'
import { ORIGINS } from '../../model/origin.ts'
import type { Instant } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { addMarks } from './marking.ts'

interface Terms {
  at: Instant
  /** Whether a change to a memory is being undone too, and so must not pass to the duplicate. */
  isUndone(mark: Mark): boolean
}

/** The marks that keep the duplicates of these memories in reserve. */
export async function duplicatesOf({ marks }: Tables, ids: readonly string[]): Promise<Mark[]> {
  return (await marks.find('other', ids)).filter(keepsInReserve)
}

/** Before a writer's memories are voided or erased, replaces each with a surviving duplicate, if it has one. */
export async function handOver(
  tables: Tables,
  going: ReadonlySet<string>,
  terms: Terms,
): Promise<void> {
  const staying = (await duplicatesOf(tables, [...going])).filter(
    ({ memory }) => !going.has(memory),
  )
  await bringForward(tables, staying, terms)
}

/**
 * After the caller has ended memories in this commit, promotes each duplicate that the caller had no right to change:
 * another user's or, after an agent's retraction, another actor's.
 */
export async function spareOtherWriters({ caller, now }: Call, tables: Tables): Promise<void> {
  const made = tables.marks.journal.filter(endsMemory)
  if (made.length === 0) return
  const changes = keyBy(made, ({ memory }): string | undefined => memory)
  const duplicates = await duplicatesOf(
    tables,
    made.map(({ memory }) => memory),
  )
  const ids = duplicates.map(({ memory }) => memory)
  const outlines = keyBy(await tables.memories.outlines('id', ids), ({ id }) => id)
  const isOthers = ({ memory, other }: Mark): boolean => {
    const duplicate = outlines.get(memory) as Outline
    const isOwnWordOnly = !caller.oversees && isPlainRetraction(changes.get(other) as Mark)
    return isBeyondUser(caller, duplicate) || (isOwnWordOnly && duplicate.actor !== caller.actor)
  }
  const isUndone = (mark: Mark): boolean => made.some(({ seq }) => seq === mark.seq)
  await bringForward(tables, duplicates.filter(isOthers), { at: now, isUndone })
}

/**
 * Replaces each original with its duplicate of the strongest origin, the earliest on a tie. That duplicate inherits the
 * changes made to the original, and the other duplicates.
 */
async function bringForward(
  tables: Tables,
  duplicates: readonly Mark[],
  { at, isUndone }: Terms,
): Promise<void> {
  if (duplicates.length === 0) return
  const byOriginal = groupBy(duplicates, ({ other = '' }) => other)
  const changes = (await tables.marks.find('memory', [...byOriginal.keys()])).filter(
    (mark) => natureOf(mark) === 'change' && !mark.lifted && !isUndone(mark),
  )
  const changesTo = groupBy(changes, ({ memory }) => memory)
  const strength = ({ origin }: Mark): number => ORIGINS.indexOf(origin)
  const made = [...byOriginal].flatMap(([original, own]): NewMark[] => {
    const [{ memory: heir }, ...others] = own.sort((a, b) => strength(a) - strength(b))
    return [
      ...(changesTo.get(original) ?? []).map((mark) => ({ ...mark, memory: heir, at })),
      ...others.map((mark) => ({ ...mark, other: heir, at })),
    ]
  })
  await tables.marks.lift(duplicates, { at, outcome: 'dropped' })
  await addMarks(tables, made)
}
