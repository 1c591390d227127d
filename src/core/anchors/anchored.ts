import { type Sighting, targetOf } from '../../model/anchors/anchor.ts'
import { isArea, matcherOf } from '../../model/anchors/area.ts'
import type { Checkout } from '../../model/anchors/checkout.ts'
import { groupBy } from '../../model/collections.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { byAnchor, whereabouts } from '../lookup/drift.ts'

/** The ids of the memories that are anchored to some files, and of those that only mention one. */
export interface Anchored {
  anchored: string[]
  mentioning: string[]
}

/**
 * Finds the memories anchored to some files, in any scope, following renames. Without a checkout, it searches only
 * `shelves`, and paths must match as written.
 */
export async function anchoredTo(
  { checkout, caller }: Call,
  tables: Tables,
  { files, shelves }: { files: readonly string[]; shelves: readonly number[] },
): Promise<Anchored> {
  const found: Anchored = { anchored: [], mentioning: [] }
  if (caller.checkout === undefined) {
    const isNamed = (anchor: string): boolean =>
      files.includes(targetOf(anchor).path) || (isArea(anchor) && files.some(matcherOf(anchor)))
    const all = await tables.selections.anchored(shelves)
    return {
      ...found,
      anchored: all.filter(({ anchors }) => anchors.some(isNamed)).map(({ id }) => id),
    }
  }
  const paths = files.flatMap(
    (file) => checkout?.locate(file) ?? checkout?.locate(targetOf(file).path) ?? [],
  )
  if (!checkout || paths.length === 0) return found
  const all = await tables.sightings.find('repository', [checkout.repository()])
  for (const [id, own] of groupBy(all, ({ memory }) => memory)) {
    const types: Sighting['type'][] = []
    for (const sightings of byAnchor(checkout, own).values())
      if (await pointsAt(checkout, sightings, paths)) types.push(sightings[0].type)
    if (types.length > 0)
      found[types.every((type) => type === 'mention') ? 'mentioning' : 'anchored'].push(id)
  }
  return found
}

async function pointsAt(
  checkout: Checkout,
  sightings: readonly [Sighting, ...Sighting[]],
  paths: readonly string[],
): Promise<boolean> {
  const [{ type, path: first }] = sightings
  if (type === 'area') return paths.some(matcherOf(first))
  const seenAt = sightings.map(({ path }) => path)
  if (seenAt.some((path) => checkout.has(path))) return seenAt.some((path) => paths.includes(path))
  // Following a rename costs a git call, and old mentions of missing files are common. So follow only likely renames.
  if (type === 'mention' && !paths.some((path) => mayBeRenamed(first, path))) return false
  return paths.includes((await whereabouts(checkout, sightings)).path)
}

/** Whether a file has kept its name or its folder. */
function mayBeRenamed(before: string, after: string): boolean {
  const [one = [], other = []] = [before, after].map((path) => path.split('/'))
  return one.pop() === other.pop() || one.join() === other.join()
}
