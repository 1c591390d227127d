import * as z from 'zod'
import type { ChainLink } from '../../model/audit/chain.ts'
import { parseDetail, RECALLS } from '../../model/audit/event.ts'
import { keyBy, unique } from '../../model/collections.ts'
import { resolve } from '../../model/facts/resolve.ts'
import { label } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { pageFields, toPage } from '../../model/page.ts'
import type { LocalScope } from '../../model/scope.ts'
import { scope } from '../../model/scope.ts'
import { datedLineOf } from '../../model/statements/told.ts'
import { isoTime, toIso } from '../../model/time.ts'
import { countUpTo } from '../../model/validation.ts'
import { factLines } from '../../model/views/fact-lines.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { archivedPart, logPageOf } from '../log/pages.ts'
import { readableRecords } from '../lookup/records.ts'
import { type Bundle, bundle, fit, shownIn } from './bundle.ts'
import { DeliveryFilter } from './delivery-filter.ts'
import { itemsOf } from './items.ts'
import { tagOf } from './layout.ts'
import { lineOf, toldByFacts } from './profile-lines.ts'

const MOST_BUNDLES = 20

const input = z.strictObject({
  /** The id of a bundle, or the `label` that its recall was given. */
  idOrLabel: label,
  /** Default 20, at most 20. */
  limit: countUpTo(MOST_BUNDLES).default(MOST_BUNDLES),
  cursor: pageFields.cursor,
})
export type BundlesOptions = Omit<z.input<typeof input>, 'idOrLabel'>

const pastBundle = bundle.omit({ truncated: true, degraded: true }).extend({
  at: isoTime,
  /** The actor and scope of the recall. Each is null once its name is erased. */
  actor: z.string().nullable(),
  scope: scope.nullable(),
  /** The ids of the bundle's memories that are not shown: erased since, or hidden from the caller by a rule. */
  missing: z.array(z.string()),
})
export type PastBundle = z.output<typeof pastBundle>

export const pastBundles = operation({
  name: 'audit.bundles',
  summary: 'Show what an earlier recall returned',
  args: ['idOrLabel', '...'],
  permission: 'govern',
  shows: true,
  input,
  output: logPageOf(pastBundle),
  async run({ idOrLabel: id, limit, cursor }, call) {
    const { tenant, scope } = call.caller
    const { found, names, archived } = await call.runtime.log.read(tenant, async (log) => {
      const { events, names } = log
      const byId = await events.search({ scope, id }, cursor, 1)
      const label = call.keys.label(tenant, id)
      const all = byId.length > 0 ? byId : await events.search({ scope, label }, cursor, limit + 1)
      const found = all.filter(
        ({ action, outcome }) => RECALLS.includes(action) && outcome === 'ok',
      )
      return {
        found,
        names: keyBy(await names.usedBy(found), ({ id }) => id),
        archived: await archivedPart(log),
      }
    })
    const items: PastBundle[] = []
    for (const event of found.slice(0, limit)) {
      const asker = {
        actor: names.get(event.actor)?.actor ?? null,
        scope: names.get(event.scope)?.scope ?? null,
      }
      items.push({
        id: event.id,
        at: toIso(event.at),
        ...asker,
        ...(await rebuild(call, event, asker.scope ?? scope)),
      })
    }
    call.record({ memories: unique(items.flatMap(shownIn)) })
    return {
      ...toPage(items, found.length > limit ? found[limit - 1]?.seq : undefined),
      ...archived,
    }
  },
})

/** The log has ids but no text, so the bundle is rebuilt from the store as it was at that time. */
function rebuild(
  call: Call,
  event: ChainLink,
  scope: LocalScope,
): Promise<Omit<PastBundle, 'id' | 'at' | 'actor' | 'scope'>> {
  const { memories: ids = [], relevance = [], layout = {} } = parseDetail(event.detail) ?? {}
  const { validAt = event.at, knownAt = event.at, cuts = [] } = layout
  return call.read(async (tables) => {
    const { clearance, caller } = call
    const bounds = { clearance, moment: { validAt, knownAt, clock: event.at }, filter: {} }
    const stored = keyBy(await tables.memories.byIds(ids), ({ memory }) => memory.id)
    const examined = (await new DeliveryFilter(call, tables, bounds).examined(ids)).flatMap(
      (one) => {
        const memory = stored.get(one.memory.id)?.memory
        return memory ? { ...one, memory } : []
      },
    )
    const present = keyBy(examined, ({ memory }) => memory.id)
    const memoryAt = (place: number) => present.get(ids[place] ?? '')

    const hits = relevance.flatMap((_, place) => memoryAt(place) ?? [])
    const items = (await itemsOf(call, tables, hits, bounds)).map((item) => {
      const place = ids.indexOf(item.id)
      return {
        ...item,
        score: relevance[place] ?? 0,
        ...excerptOf(
          item.text,
          cuts.find(([at]) => at === place),
        ),
      }
    })

    const claims = await tables.claims.find('memory', [...present.keys()])
    const records = await readableRecords(
      call,
      tables,
      claims.map(({ subject, key }) => ({ subject, key, scope })),
      clearance,
    )
    const question = {
      ...bounds.moment,
      context: {},
      includePrivate: examined.some(({ memory }) => memory.private),
    }
    const tagged = <T>(all: readonly T[], nameOf: (one: T) => string[]): Map<string, T> =>
      keyBy(all, (one) => tagOf(call, event.id, nameOf(one)))
    const facts = tagged(
      records
        .map((record) => resolve(record, question))
        .filter(({ status }) => status !== 'unknown'),
      ({ subject, key }) => [subject, key],
    )
    const told = await toldByFacts(
      { call, tables, bounds },
      records.flatMap((record) => factLines(record, question)),
    )
    const lines = tagged(told.map(datedLineOf), ({ id }) => [id])
    const profile = (layout.profile ?? []).flatMap((entry) => {
      if (typeof entry === 'string') return lines.get(entry) ?? []
      const said = memoryAt(entry)
      return said ? lineOf(said, caller.zone) : []
    })

    const found = {
      profile,
      isTerse: layout.terse,
      facts: (layout.facts ?? []).flatMap((tag) => facts.get(tag) ?? []),
      items,
      terms: [],
    }
    const { truncated: _, ...shown } = fit(found, 2 * LIMITS.recallTokens)
    return { ...shown, missing: ids.filter((id) => !present.has(id)) }
  })
}

function excerptOf(
  whole: string,
  cut: [number, number, number] | undefined,
): Pick<Bundle['items'][number], 'text' | 'excerpted'> {
  const [, start = 0, end = whole.length] = cut ?? []
  const text = `${start > 0 ? '…' : ''}${whole.slice(start, end)}${end < whole.length ? '…' : ''}`
  return { text, excerpted: cut !== undefined }
}
