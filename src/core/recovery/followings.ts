// A new claim supersedes older ones without a mark. The log contains no key, value or scope, so it locates the
// claim by the oldest claim that it could supersede: any backup with one of those claims has the oldest.
import type { ClaimRevision } from '../../model/audit/revision.ts'
import { groupBy, keyBy, unique, unlessEmpty } from '../../model/collections.ts'
import { type Claim, ERASED_VALUE, lastOf } from '../../model/facts/claim.ts'
import { UNCONDITIONAL } from '../../model/facts/condition.ts'
import type { Keys } from '../../model/keys/keys.ts'
import { depthOf, isWithin, type LocalScope, SCOPE_FIELDS, widen } from '../../model/scope.ts'
import { together } from '../../model/together.ts'
import type { Tables } from '../../storage/memory/tables.ts'

/** The revisions for this commit's claims that follow older claims. `made` must be in creation order. */
export async function followingsOf(
  tables: Tables,
  made: readonly Claim[],
): Promise<ClaimRevision[]> {
  const before = made[0]?.seq
  if (before === undefined) return []
  const facts = unique(made.map(({ fact }) => fact))
  const values = unique(made.flatMap(({ value }) => value ?? []))
  const [firsts, alike] = await together([
    tables.claims.firstOfEach(facts, { before }),
    tables.claims.firstOfEach(facts, { before, values }),
  ])
  if (firsts.length === 0) return []
  const scopeOf = await scopesOf(tables, [...firsts, ...alike, ...made])
  const firstsByFact = groupBy(firsts, ({ fact }) => fact)
  const alikeByValue = groupBy(alike, ({ fact, value }) => fact + value)

  return made.flatMap((claim): ClaimRevision[] => {
    const { op, origin, commit, conditions } = claim
    const scope = scopeOf(claim)
    const sameValue = alikeByValue.get(claim.fact + claim.value) ?? []
    const ofMember = op === 'end' && claim.value !== undefined
    const first = (ofMember ? sameValue : firstsByFact.get(claim.fact))?.find(
      (older) =>
        isWithin(scopeOf(older), scope) && [older.conditions, UNCONDITIONAL].includes(conditions),
    )
    if (!first) return []
    const revision: ClaimRevision = {
      type: 'follow',
      memory: first.memory,
      claim: first.seq,
      across: unlessEmpty(SCOPE_FIELDS.filter((name) => scopeOf(first)[name] !== scope[name])),
      unconditional: first.conditions !== conditions || undefined,
      restates: sameValue.find((older) => saysTheSame(older, claim))?.seq,
      other: claim.memory,
      op,
      ofMember: ofMember || undefined,
      origin,
      at: claim.recordedAt,
      from: claim.validFrom,
      until: claim.validUntil,
      commit,
    }
    return [revision]
  })
}

/**
 * Leaves a blank for each claim that the store has lost, as for an erased claim, so that no older value becomes
 * current again. Returns the memories that were followed.
 */
export async function followAgain(
  tables: Tables,
  revisions: readonly ClaimRevision[],
  keys: Keys,
): Promise<string[]> {
  const ids = unique(revisions.flatMap(({ memory, other }) => [memory, other]))
  const stored = await tables.claims.find('memory', ids)
  const present = new Set(stored.map(({ memory }) => memory))
  const anchors = keyBy(stored, ({ memory, seq }) => `${memory} ${seq}`)
  const scopeOf = await scopesOf(
    tables,
    stored.filter(({ erased }) => !erased),
  )
  const followed: string[] = []
  for (const revision of keyBy(revisions, (one) => JSON.stringify(placeOf(one))).values()) {
    const first = anchors.get(`${revision.memory} ${revision.claim}`)
    if (!first || present.has(revision.other) || (first.erased && revision.across)) continue
    const blank = blankFor(revision, first)
    if (revision.across) {
      const scope = widen(scopeOf(first), revision.across)
      Object.assign(blank, { topic: keys.topic(first.fact, scope), depth: depthOf(scope) })
    }
    if (await restatesLatest(tables, revision, blank)) continue
    tables.claims.insert([{ ...blank, seq: ++tables.state.lastClaim }])
    followed.push(first.memory)
  }
  return followed
}

function placeOf({ other, claim, across, unconditional, op, from }: ClaimRevision): unknown[] {
  return [other, claim, across, unconditional, op, from]
}

function blankFor(revision: ClaimRevision, first: Claim): Claim {
  const { op, origin, commit } = revision
  const noValue = op === 'end' ? undefined : ERASED_VALUE
  return {
    ...first,
    memory: revision.other,
    subject: '',
    key: '',
    op,
    value: revision.ofMember ? first.value : noValue,
    conditions: revision.unconditional ? UNCONDITIONAL : first.conditions,
    priority: 0,
    origin,
    commit,
    validFrom: revision.from,
    validUntil: revision.until,
    recordedAt: revision.at,
    held: false,
    erased: true,
  }
}

/** Whether the lost claim only restated this store's current value, which can then stay current. */
async function restatesLatest(
  { claims, marks }: Tables,
  { restates }: ClaimRevision,
  { topic, conditions, origin }: Claim,
): Promise<boolean> {
  if (restates === undefined) return false
  const timeline = (await claims.find('topic', [topic])).filter(
    (one) => one.conditions === conditions && one.origin === origin,
  )
  const [same, latest] = [timeline.find(({ seq }) => seq === restates), lastOf(timeline)]
  if (!same || !latest || latest.erased || !saysTheSame(same, latest)) return false
  return (await marks.find('memory', [latest.memory])).length === 0
}

function saysTheSame(a: Claim, b: Claim): boolean {
  const fields = ['topic', 'conditions', 'op', 'value', 'origin', 'validUntil', 'private'] as const
  return fields.every((name) => a[name] === b[name])
}

async function scopesOf(
  { memories }: Tables,
  claims: readonly Claim[],
): Promise<(claim: Claim) => LocalScope> {
  const outlines = await memories.outlines('id', unique(claims.map(({ memory }) => memory)))
  const byId = keyBy(outlines, ({ id }) => id)
  return ({ memory }) => byId.get(memory)?.scope ?? {}
}
