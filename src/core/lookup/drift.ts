import { type Drift, type Sighting, targetOf } from '../../model/anchors/anchor.ts'
import type { Checkout } from '../../model/anchors/checkout.ts'
import { groupBy } from '../../model/collections.ts'
import type { Mark } from '../../model/marks/marks.ts'
import type { Outline } from '../../model/memory/memory.ts'
import type { StoredSighting } from '../../storage/memory/sightings.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'

/** Where an anchor's file is now and, if its code matches no sighting, how it has changed. */
export interface Whereabouts {
  path: string
  change?: Drift['change']
}

/**
 * By memory, the anchors whose code has changed in the caller's checkout. Anchors in other repositories are skipped.
 * Sightings are the digests recorded with a memory and with each revalidation. They are compared with the files at each
 * read, so staleness is never stored.
 */
export async function driftOf(
  call: Call,
  tables: Tables,
  memories: readonly Outline[],
  marks: ReadonlyMap<string, readonly Mark[]>,
): Promise<Map<string, Drift[]>> {
  const found = new Map<string, Drift[]>()
  const ids = memories.filter(({ anchors }) => anchors.length > 0).map(({ id }) => id)
  const checkout = ids.length > 0 && call.checkout
  if (!checkout) return found
  const all = await tables.sightings.find('memory', ids)
  for (const [id, own] of groupBy(all, ({ memory }) => memory)) {
    for (const [anchor, sightings] of byAnchor(checkout, vouchedFor(own, marks.get(id) ?? []))) {
      if (sightings[0].type === 'mention') continue
      const { path, change } = await whereabouts(checkout, sightings)
      if (!change) continue
      const movedTo = path === targetOf(anchor).path ? undefined : path
      const since = sightings.at(-1)?.commit
      const drift = { anchor, change, ...(movedTo && { movedTo }), ...(since && { since }) }
      found.set(id, [...(found.get(id) ?? []), drift])
    }
  }
  return found
}

/** A memory's sightings, except those whose revalidation was undone. */
export function vouchedFor(
  sightings: readonly StoredSighting[],
  marks: readonly Mark[],
): StoredSighting[] {
  const standing = new Set(marks.filter(({ lifted }) => !lifted).map(({ seq }) => seq))
  return sightings.filter(({ mark }) => mark === 0 || standing.has(mark))
}

/** A memory's sightings in this repository, grouped by anchor. */
export function byAnchor(
  checkout: Checkout,
  sightings: readonly Sighting[],
): Map<string, [Sighting, ...Sighting[]]> {
  const here = sightings.filter(({ repository }) => repository === checkout.repository())
  return groupBy(here, ({ anchor }) => anchor)
}

/**
 * Compares the checkout with one anchor's sightings, given oldest first. Code is fresh if it matches any sighting, by
 * its text or by its syntax tree without comments. An area is fresh while it contains any file.
 */
export async function whereabouts(
  checkout: Checkout,
  sightings: readonly [Sighting, ...Sighting[]],
): Promise<Whereabouts> {
  const [{ anchor, path: first, type }] = sightings
  if (type === 'area') {
    const isAsSeen = sightings.some(({ content }) => content === undefined || checkout.has(content))
    return isAsSeen || checkout.fileIn(first) ? { path: first } : { path: first, change: 'missing' }
  }
  const { symbol } = targetOf(anchor)
  const isVouchedFor = async (path: string): Promise<boolean> => {
    const file = await checkout.digestOf({ path })
    if (file === undefined) return false
    // An untouched file needs no parser.
    if (sightings.some((one) => one.file === file)) return true
    const content = await checkout.digestOf({ path, symbol })
    if (sightings.some((one) => one.content === content)) return true
    const code =
      sightings.some((one) => one.code) && (await checkout.codeDigestOf({ path, symbol }))
    return Boolean(code) && sightings.some((one) => one.code === code)
  }
  const differing = async (path: string): Promise<Whereabouts> => ({
    path,
    change: (await checkout.digestOf({ path, symbol })) ? 'changed' : 'missing',
  })

  const newestFirst = sightings.toReversed()
  const present = newestFirst.map(({ path }) => path).filter((path) => checkout.has(path))
  for (const path of present) if (await isVouchedFor(path)) return { path }
  if (present[0]) return differing(present[0])

  const { path = first, commit } = newestFirst[0] ?? {}
  if (sightings.some(({ file }) => file === undefined)) return { path }
  const { renamed, candidates } = checkout.successorsOf(path, commit)
  for (const candidate of candidates) if (await isVouchedFor(candidate)) return { path: candidate }
  return differing(renamed ?? path)
}
