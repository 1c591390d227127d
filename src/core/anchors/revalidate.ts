import * as z from 'zod'
import { nameOf, type Sighting, targetOf } from '../../model/anchors/anchor.ts'
import { AsknownError } from '../../model/errors.ts'
import { memoryId } from '../../model/ids.ts'
import type { Outline } from '../../model/memory/memory.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { byAnchor, vouchedFor, whereabouts } from '../lookup/drift.ts'
import { expectLive, lookUp } from '../lookup/lookup.ts'
import { expectChangeable } from '../marks/authority.ts'
import { addMarks } from '../marks/marking.ts'
import { changeResult, expectStanding, resultFor } from '../marks/outcome.ts'
import { signed } from '../marks/signed.ts'
import { expectNoProbation } from '../writers/writers.ts'
import { sight } from './anchoring.ts'

const output = changeResult.extend({
  /** The anchors whose code no longer exists. They will not make the memory stale again. */
  gone: z.array(z.string()),
})
export type RevalidateResult = z.output<typeof output>

export const revalidate = operation({
  name: 'revalidate',
  summary: 'Confirm that a stale memory still holds for the current code',
  args: ['id'],
  permission: 'write',
  input: z.strictObject({ id: memoryId }),
  output,
  names: ({ id }) => [id],
  run: ({ id }, call) =>
    call.commit(async (tables, now) => {
      const { memory } = expectLive(await lookUp(call, tables, [id]), id, now)
      expectChangeable(call.access, memory)
      expectNoProbation(call, 'revalidate a memory')
      await expectStanding(call, tables, memory)
      const sightings = await sightAgain(call, memory, await sightingsOf(tables, id))
      if (sightings.length === 0) throw nothingToCheck(memory, call)
      const made = signed(call, now)
      await addMarks(tables, [{ ...made, type: 'revalidation', memory: id }])
      tables.sightings.insert([{ memory: id, mark: tables.state.lastMark, sightings }])
      call.record({ memories: [id] })
      const gone = sightings
        .filter(({ content, type }) => !content && type !== 'mention')
        .map(({ anchor }) => anchor)
      return { ...(await resultFor(call, tables, memory)), gone }
    }),
})

export async function sightingsOf(tables: Tables, id: string): Promise<Sighting[]> {
  const sightings = await tables.sightings.find('memory', [id])
  return vouchedFor(sightings, await tables.marks.find('memory', [id]))
}

/** Takes new sightings of a memory's anchors in this repository. An anchor never seen before counts if its file is here. */
export async function sightAgain(
  { checkout }: Call,
  { anchors }: Outline,
  earlier: readonly Sighting[],
): Promise<Sighting[]> {
  if (!checkout || anchors.length === 0) return []
  const seen = byAnchor(checkout, earlier)
  const sightings: Sighting[] = []
  for (const anchor of anchors) {
    const { path: name, symbol } = targetOf(anchor)
    const own = seen.get(anchor)
    const isUnseen = !earlier.some((one) => one.anchor === anchor)
    const file = own ? (await whereabouts(checkout, own)).path : isUnseen && checkout.locate(name)
    const area = !file && isUnseen && checkout.locateArea(anchor)
    if (file)
      sightings.push(await sight(checkout, anchor, { path: file, symbol, type: own?.[0].type }))
    if (area) sightings.push(await sight(checkout, anchor, { path: area, type: 'area' }))
  }
  return sightings
}

/** The memory's anchors that still exist in the caller's checkout, under their current names. Mentions are excluded. */
export function anchorsLeftOf(call: Call, id: string): Promise<string[]> {
  return call.read(async (tables, now) => {
    const { memory } = expectLive(await lookUp(call, tables, [id]), id, now)
    const sightings = await sightAgain(call, memory, await sightingsOf(tables, id))
    return sightings
      .filter(({ content, type }) => content && type !== 'mention')
      .map(({ anchor, path }) => nameOf({ ...targetOf(anchor), path }))
  })
}

function nothingToCheck({ id, anchors }: Outline, { caller }: Call): AsknownError {
  const cause =
    anchors.length === 0
      ? 'has no anchors, so there is nothing to check it against. See why it stands as it does.'
      : caller.checkout === undefined
        ? 'cannot be checked by a handle with no checkout, as through a server.'
        : 'is anchored in another repository. Revalidate it in a checkout of that repository.'
  return new AsknownError('CONFLICT', `Memory ${id} ${cause}`)
}
