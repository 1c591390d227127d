import { groupBy, keyBy, unique } from '../../model/collections.ts'
import type { Definition } from '../../model/facts/definition.ts'
import type { KeyRecord } from '../../model/facts/entries.ts'
import { isStronger } from '../../model/origin.ts'
import type { Clearance } from '../../model/rules/clearance.ts'
import { isWithin, type LocalScope, scopeKey, scopesSeenFrom } from '../../model/scope.ts'
import type { Instant, Moment } from '../../model/time.ts'
import { together } from '../../model/together.ts'
import { isPresent } from '../../storage/memory/old-versions.ts'
import type { Queries, Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { claimsAsSeen, marksAsSeen } from './as-seen.ts'
import { outlinesInReach } from './lookup.ts'

type Asked = Pick<Moment, 'validAt' | 'knownAt'>

/** A subject's key, as it is seen from a scope. */
export interface Viewpoint {
  subject: string
  key: string
  scope: LocalScope
}

/**
 * By topic, the record of each viewpoint. Claims are found by a keyed hash of their scope, subject and key, so a fact
 * reads only its own claims, and an erased claim keeps its place without a name. `since` skips earlier claims, which
 * cannot affect the standing of later ones. If `at` is the present, old versions are skipped too.
 */
export async function loadRecords(
  call: Call,
  tables: Tables,
  viewpoints: readonly Viewpoint[],
  { since, at }: { since?: Instant | undefined; at?: Asked | undefined } = {},
): Promise<Map<string, KeyRecord>> {
  const distinct = keyBy(viewpoints, ({ subject, key, scope }) =>
    JSON.stringify([subject, key, scopeKey(scope)]),
  )
  const views = [...distinct.values()].map((view) => {
    const fact = call.keys.fact(call.caller.tenant, view.subject, view.key)
    const topics = scopesSeenFrom(view.scope).map((scope) => call.keys.topic(fact, scope))
    return { ...view, own: call.keys.topic(fact, view.scope), topics }
  })
  if (views.length === 0) return new Map()
  const topics = unique(views.flatMap((view) => view.topics))
  const [stored, definitionsOf] = await together([
    tables.claims.find('topic', topics, {
      since,
      withoutOldVersions: at && isPresent(tables.state, at),
    }),
    loadDefinitions(call, tables, views),
  ])
  const claims = claimsAsSeen(tables, stored)
  const byTopic = groupBy(claims, ({ topic }) => topic)
  // A quote's origin is never stronger than `agent`, so most facts need no lookup of quotes.
  const weak = claims.filter(({ origin }) => !isStronger(origin, 'agent'))
  const [found, quotes] = await together([
    tables.marks.find('memory', unique(claims.map(({ memory }) => memory))),
    tables.memories.formsOf(unique(weak.map(({ memory }) => memory))),
  ])
  const marks = await marksAsSeen(call, tables, found, quotes)
  return new Map(
    views.map((view) => [
      view.own,
      {
        subject: view.subject,
        key: view.key,
        claims: view.topics.flatMap((topic) => byTopic.get(topic) ?? []),
        marks,
        definitions: definitionsOf(view),
      },
    ]),
  )
}

/**
 * The records as one reader sees them. A claim that a rule hides becomes a blank, like an erased claim, so that no
 * older value comes back. A private claim that a rule grants is treated as not private.
 */
export async function readableRecords(
  call: Call,
  tables: Tables,
  viewpoints: readonly Viewpoint[],
  clearance: Clearance,
  at?: Asked,
): Promise<KeyRecord[]> {
  const records = [...(await loadRecords(call, tables, viewpoints, { at })).values()]
  if (clearance.isPlain) return records
  const ids = records.flatMap(({ claims }) => claims.map(({ memory }) => memory))
  const readable = await outlinesInReach(tables, clearance, ids)
  return records.map((record) => ({
    ...record,
    claims: record.claims.map((claim) =>
      readable.has(claim.memory) ? { ...claim, private: false } : { ...claim, erased: true },
    ),
  }))
}

export type DefinitionsOf = (view: Pick<Viewpoint, 'key' | 'scope'>) => Definition[]

export async function loadDefinitions(
  { keys, caller }: Call,
  { definitions }: Queries,
  views: readonly Pick<Viewpoint, 'key' | 'scope'>[],
): Promise<DefinitionsOf> {
  const scopes = [...keyBy(views, ({ scope }) => scopeKey(scope))]
  const hashed = new Map(
    scopes.map(([name, { scope }]) => [name, keys.hashScope(caller.tenant, scope)]),
  )
  const found = await definitions.of(unique(views.map(({ key }) => key)), [...hashed.values()])
  const byKey = groupBy(found, ({ key }) => key)
  return ({ key, scope }) =>
    (byKey.get(key) ?? []).filter((made) => isWithin(hashed.get(scopeKey(scope)) ?? {}, made.scope))
}
