import * as z from 'zod'
import { idsOf } from '../../../model/collections.ts'
import { statedClaim, toStatedClaim } from '../../../model/facts/claim.ts'
import { pageFields, toPage } from '../../../model/page.ts'
import { item } from '../../../model/standing/item.ts'
import { operation } from '../../gate/operation.ts'
import { deniedAmong } from '../../lookup/admitted.ts'
import { present } from '../../lookup/present.ts'
import { wholeMemories } from '../../lookup/scan.ts'
import { withinPageBytes } from '../../read/list.ts'
import { memoriesOf, request } from './request.ts'

const input = request.extend(pageFields)
export type PersonExportOptions = Omit<z.input<typeof input>, 'user'>

const holding = z.object({
  /** A page of the memories, newest first: whole, of every standing, private ones too. */
  items: z.array(item.extend({ claims: z.array(statedClaim) })),
  cursor: z.string().optional(),
  /** How many memories, across all pages, an access rule hides from this caller. */
  withheld: z.int(),
})
export type PersonExport = z.output<typeof holding>

/** Includes restricted memories, because a person may see what is stored about them. */
export const exportPerson = operation({
  name: 'person.export',
  summary: 'Export the memories of a person',
  args: ['user', '...'],
  permission: 'govern',
  shows: true,
  input,
  output: holding,
  names: ({ ids }) => ids,
  run: ({ limit, cursor = Infinity, ...asked }, call) =>
    call.read(async (tables) => {
      const { access } = call
      const ids = (await memoriesOf(call, tables, asked)).map(({ id }) => id)
      const all = await tables.memories.outlines('id', ids)
      const denied = await deniedAmong(tables, access, all)
      const readable = all.filter(({ id }) => !denied.has(id))
      const rest = readable.map(({ seq }) => seq).filter((seq) => seq < cursor)
      const next = rest.sort((a, b) => b - a).slice(0, limit)
      const seqs = withinPageBytes(await tables.memories.sizes(next))
      const page = await wholeMemories(tables, seqs)
      const items = (await present(call, tables, page, call.present)).map((shown, at) => ({
        ...shown,
        claims: (page[at]?.claims ?? []).map(toStatedClaim),
      }))
      call.record({ memories: idsOf(items) })
      const more = rest.length > seqs.length ? seqs.at(-1) : undefined
      return { ...toPage(items, more), withheld: all.length - readable.length }
    }),
})
