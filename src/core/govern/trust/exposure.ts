import * as z from 'zod'
import type { ChainLink } from '../../../model/audit/chain.ts'
import { parseDetail, storedBy } from '../../../model/audit/event.ts'
import { keyBy } from '../../../model/collections.ts'
import { unlessFault } from '../../../model/errors.ts'
import { wellFormedId } from '../../../model/ids.ts'
import { LIMITS } from '../../../model/limits.ts'
import { pageFields, toPage } from '../../../model/page.ts'
import { scope } from '../../../model/scope.ts'
import { isoTime, time, toIso } from '../../../model/time.ts'
import { identifier } from '../../../model/validation.ts'
import type { EventFilter, Events } from '../../../storage/audit/events.ts'
import type { Call } from '../../gate/call.ts'
import { operation } from '../../gate/operation.ts'
import { archivedPart, type LogPage, logPageOf } from '../../log/pages.ts'
import { withDerived } from '../../lookup/derived.ts'

const input = z.strictObject({
  actor: identifier,
  /** Only memories that the actor wrote at or after this time. */
  since: time.optional(),
  ...pageFields,
})
export type ExposureOptions = Omit<z.input<typeof input>, 'actor'>

const exposed = z.object({
  /** The reader. Null once its name is erased. */
  actor: z.string().nullable(),
  role: z.string(),
  scope: scope.nullable(),
  /** In how many calls. */
  times: z.int(),
  /** How many different memories, and the first 100 of their ids. */
  memories: z.int(),
  ids: z.array(z.string()),
  first: isoTime,
  last: isoTime,
})
export type Exposure = z.output<typeof exposed>

interface Reader {
  first: ChainLink
  last: ChainLink
  times: number
  ids: Set<string>
}

/** The actor's memories come from the log, which includes erased ones. The memories that cite them come from the store. */
export const exposure = operation({
  name: 'actors.exposure',
  summary: 'List who was shown the memories of an actor, or what cites them',
  args: ['actor', '...'],
  permission: 'audit',
  input,
  output: logPageOf(exposed),
  async run({ actor, since, ...page }, call) {
    const { tenant, scope } = call.caller
    await unlessFault(call.recorder.drain(tenant))
    const written = await call.runtime.log.read(tenant, ({ events }) =>
      writtenBy(events, { scope, actor, since }),
    )
    const derived = await unlessFault(
      call.read(async (tables) =>
        withDerived(tables, await tables.memories.filings('id', written)),
      ),
    )
    const ids = new Set([...written, ...(derived ?? []).map(({ id }) => id)])
    return audience(call, { ...page, besides: actor }, { since }, ids)
  },
})

const readersInput = z.strictObject({
  id: wellFormedId,
  ...pageFields,
})
export type ReadersOptions = Omit<z.input<typeof readersInput>, 'id'>

export const readers = operation({
  name: 'audit.readers',
  summary: 'List who was shown a memory',
  args: ['id', '...'],
  permission: 'audit',
  input: readersInput,
  output: logPageOf(exposed),
  async run({ id, ...page }, call) {
    await unlessFault(call.recorder.drain(call.caller.tenant))
    return audience(call, page, { memory: id }, new Set([id]))
  },
})

/** A page of the readers that were shown any of these memories, with their names. */
function audience(
  call: Call,
  { limit, cursor = Infinity, besides }: { limit: number; cursor?: number; besides?: string },
  filter: Omit<EventFilter, 'scope'>,
  memories: ReadonlySet<string>,
): Promise<LogPage<Exposure>> {
  const { tenant, scope } = call.caller
  return call.runtime.log.read(tenant, async (log) => {
    const { events, names } = log
    const all = await readersOf(events, { ...filter, scope }, memories)
    const used = await names.usedBy(all.map(({ last }) => last))
    const named = keyBy(used, ({ id }) => id)
    const actorOf = ({ actor }: ChainLink): string | null => named.get(actor)?.actor ?? null
    const others = all.filter(({ last }) => last.seq < cursor && actorOf(last) !== besides)
    const page = others.slice(0, limit)
    const items = page.map(({ first, last, times, ids }) => ({
      actor: actorOf(last),
      role: last.role,
      scope: named.get(last.scope)?.scope ?? null,
      times,
      memories: ids.size,
      ids: [...ids].slice(0, LIMITS.relatives),
      first: toIso(first.at),
      last: toIso(last.at),
    }))
    return {
      ...toPage(items, others.length > limit ? page.at(-1)?.last.seq : undefined),
      ...(await archivedPart(log)),
    }
  })
}

async function writtenBy(events: Events, filter: EventFilter): Promise<string[]> {
  const written: string[] = []
  for await (const { detail } of events.matching({ ...filter, having: 'commitments' })) {
    const said = parseDetail(detail)
    if (!said?.abandoned) written.push(...storedBy(said))
  }
  return written
}

/** Most recent reader first. */
async function readersOf(
  events: Events,
  filter: EventFilter,
  written: ReadonlySet<string>,
): Promise<Reader[]> {
  const found = new Map<string, Reader>()
  for await (const event of events.matching({ ...filter, having: 'shown' })) {
    const seen = parseDetail(event.detail)?.memories?.filter((id) => written.has(id)) ?? []
    if (seen.length === 0) continue
    const key = [event.actor, event.role, event.scope].join()
    const reader = found.get(key) ?? { first: event, last: event, times: 0, ids: new Set() }
    found.set(key, { ...reader, last: event, times: reader.times + 1 })
    for (const id of seen) reader.ids.add(id)
  }
  return [...found.values()].sort((a, b) => b.last.seq - a.last.seq)
}
