import { TRAITS } from '../../model/index/entry.ts'
import type { Memory } from '../../model/memory/memory.ts'
import { placeOf } from '../../model/memory/passage.ts'
import type { LocalScope } from '../../model/scope.ts'
import type { Shelf } from '../../storage/memory/shelves.ts'
import type { Corpus } from './corpus.ts'

/*
 * A manual may have hundreds of passages on "delivery", and its reader only one memory. So the reader's own memories
 * are interleaved with shared documents. A user's own memories are those in that user's scope. With no user, they are
 * all memories except passages of imported documents.
 */

type Filed = Pick<Memory, 'kind' | 'metadata'> & { scope: LocalScope }

export function isSharedDocument(memory: Filed, { user }: LocalScope): boolean {
  const [isDocument, isImported] = [memory.kind === 'document', placeOf(memory) !== undefined]
  if (user === undefined) return isDocument && isImported
  return memory.scope.user === undefined && (isDocument || isImported)
}

/** Returns a test for the reader's own memories by corpus number, so that no other memory has to be loaded. */
export function ownIn(
  corpus: Corpus,
  shelves: readonly Shelf[],
  { user }: LocalScope,
): (place: number) => boolean {
  if (user === undefined) return (place) => !corpus.docValues.hasTrait(place, TRAITS.ofDocument)
  const own = shelves.filter(({ scope }) => scope.user === user)
  return (place) => own.some((shelf) => corpus.isOn(shelf, place))
}

/** Keeps the order, except that no two shared documents are adjacent while one of the reader's own memories is left. */
export function takingTurns<T extends { item: Filed }>(
  ranked: readonly T[],
  reader: LocalScope,
): T[] {
  const isShared = (one: T | undefined): boolean =>
    one !== undefined && isSharedDocument(one.item, reader)
  const isOwn = (one: T): boolean => !isShared(one) && one.item.scope.user === reader.user
  if (!ranked.some(isShared)) return [...ranked]
  const [left, turns] = [[...ranked], [] as T[]]
  while (left.length > 0) {
    const isOwnsTurn = isShared(turns.at(-1)) && isShared(left[0])
    turns.push(...left.splice(isOwnsTurn ? Math.max(0, left.findIndex(isOwn)) : 0, 1))
  }
  return turns
}
