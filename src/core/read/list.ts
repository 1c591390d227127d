import * as z from 'zod'
import { idsOf, keyBy } from '../../model/collections.ts'
import { memoryId } from '../../model/ids.ts'
import { LIMITS } from '../../model/limits.ts'
import { filter } from '../../model/memory/filter.ts'
import { pageFields, pageOf, toPage } from '../../model/page.ts'
import { item } from '../../model/standing/item.ts'
import { STANDINGS, type Standing } from '../../model/standing/standing.ts'
import { type Moment, momentFields } from '../../model/time.ts'
import { listOf } from '../../model/validation.ts'
import type { PageRequest, Sized } from '../../storage/memory/memories.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import { withEdits } from '../anchors/edits.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { admitted } from '../lookup/admitted.ts'
import { ownShelves, shelvesInReach } from '../lookup/lookup.ts'
import { present } from '../lookup/present.ts'
import { assess } from '../lookup/standing-inputs.ts'

const input = z.strictObject({
  ...pageFields,
  ...filter.shape,
  /** Only these memories, if they are in reach. */
  ids: listOf(memoryId, LIMITS.pageItems).optional(),
  /** Only memories whose id starts with this. */
  idPrefix: memoryId.optional(),
  /** Only memories with one of these standings. */
  standings: z.array(z.enum(STANDINGS)).default([]),
  /** Only memories with exactly the handle's scope, not a wider or narrower one. */
  exactScope: z.boolean().default(false),
  /** Only memories with the handle's scope or a narrower one, as `census` counts them. */
  withinScope: z.boolean().default(false),
  ...momentFields,
})
export type ListOptions = z.input<typeof input>

/** The most memories that are assessed at a time while filling a filtered page. */
const LARGEST_BATCH = 2000

export const list = operation({
  name: 'list',
  summary: 'List memories, newest first',
  permission: 'read',
  input,
  output: pageOf(item),
  run: (
    {
      limit,
      cursor,
      validAt,
      knownAt,
      ids,
      idPrefix,
      standings,
      exactScope,
      withinScope,
      ...filter
    },
    call,
  ) =>
    call.readAt({ validAt, knownAt }, async (tables, moment) => {
      const reached = await (exactScope ? ownShelves : shelvesInReach)(call, tables)
      const request: PageRequest = {
        shelves: withinScope ? await withoutWider(call, tables, reached) : reached,
        filter,
        ids,
        idPrefix,
        onlyEventful: standings.length > 0 && !standings.includes('current'),
        withoutDuplicates: (ids ?? idPrefix) === undefined,
        knownAt: moment.knownAt,
        begunBy: validAt,
        before: cursor,
        limit: limit + 1,
      }
      const found = await (standings.length > 0 || !call.clearance.isPlain
        ? sifted(call, tables, request, { standings, moment })
        : tables.memories.page(request))
      const seqs = withinPageBytes(found.slice(0, limit))
      const items = await present(call, tables, await tables.memories.bySeqs(seqs), moment)
      call.record({ memories: idsOf(items) })
      const isOfStale = standings.length === 1 && standings[0] === 'stale'
      return toPage(
        isOfStale ? await withEdits(call, tables, items) : items,
        found.length > seqs.length ? seqs.at(-1) : undefined,
      )
    }),
})

/** The shelves within the caller's scope, limited to `among` if given. */
async function withoutWider(
  { caller }: Call,
  { shelves }: Tables,
  among: PageRequest['shelves'],
): Promise<number[]> {
  const within = await shelves.idsWithin(caller.scope)
  const allowed = new Set(among ?? within)
  return within.filter((id) => allowed.has(id))
}

/** A page of the memories that the rules allow, and that have one of `standings` if any are given. */
async function sifted(
  call: Call,
  tables: Tables,
  request: PageRequest,
  { standings, moment }: { standings: readonly Standing[]; moment: Moment },
): Promise<Sized[]> {
  const { clearance } = call
  const found: Sized[] = []
  for (let { before, limit } = request; found.length < request.limit; ) {
    limit = Math.min(2 * limit, LARGEST_BATCH)
    const page = await tables.memories.page({ ...request, before, limit })
    const outlines = await tables.memories.outlines(
      'seq',
      page.map(({ seq }) => seq),
    )
    let wanted = await admitted(tables, clearance, outlines)
    if (standings.length > 0) {
      const assessment = await assess(call, tables, wanted, moment)
      wanted = wanted.filter((one) => standings.includes(assessment.statusOf(one).standing))
    }
    const bySeq = keyBy(wanted, ({ seq }) => seq)
    found.push(...page.filter(({ seq }) => bySeq.has(seq)))
    if (page.length < limit) break
    before = page.at(-1)?.seq
  }
  return found
}

export function withinPageBytes(memories: readonly Sized[]): number[] {
  const seqs: number[] = []
  let total = 0
  for (const { seq, bytes } of memories) {
    total += bytes
    if (total > LIMITS.pageBytes) break
    seqs.push(seq)
  }
  return seqs
}
