import { groupBy, idsOf, keyBy } from '../../model/collections.ts'
import type { Claim } from '../../model/facts/claim.ts'
import type { Context } from '../../model/facts/condition.ts'
import type { Fact } from '../../model/facts/fact.ts'
import { resolve } from '../../model/facts/resolve.ts'
import { isWithin, type LocalScope, plainReaches } from '../../model/scope.ts'
import { Analyser } from '../../model/text/analysis.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { readableRecords } from '../lookup/records.ts'
import { growingBatches } from './batches.ts'
import type { Ranked, Ranking } from './ranking.ts'
import type { Search } from './search.ts'

const MOST_OLD_VERSIONS = 50

/**
 * The facts that the best memories make claims on, best first. Superseded claims count too, since a question may use
 * the words of the old answer and not those of the new one.
 */
export async function matchingFacts(
  call: Call,
  tables: Tables,
  claimants: Ranking,
  request: Search & { context: Context },
): Promise<Fact[]> {
  const { clearance, moment, context, limit } = request
  const { reach } = clearance
  const question = { ...moment, context, includePrivate: reach.private }
  const asked = new Set<string>()
  const facts: Fact[] = []
  for (const candidates of growingBatches(claimants.withOldVersions(MOST_OLD_VERSIONS), limit)) {
    const viewpoints = (await claimsOf(tables, candidates, request))
      .filter(({ claim: { fact } }) => !asked.has(fact) && asked.add(fact))
      .map(({ claim: { subject, key }, scope }) => ({ subject, key, scope }))
    const records = await readableRecords(call, tables, viewpoints, clearance, moment)
    const resolved = records.map((record) => resolve(record, question))
    facts.push(...resolved.filter(({ status }) => status !== 'unknown'))
    if (facts.length >= limit) break
  }
  return facts.slice(0, limit)
}

/**
 * The candidates' claims in rank order, each with the scope that sees it. Within one memory, the claims that contain
 * more query terms come first.
 */
async function claimsOf(
  tables: Tables,
  candidates: readonly Ranked[],
  { query, clearance, filter }: Search,
): Promise<{ claim: Claim; scope: LocalScope }[]> {
  const seqs = candidates.map(({ seq }) => seq)
  const scopes = plainReaches(clearance.reach).map(({ scope }) => scope)
  const seen = (await tables.memories.outlines('seq', seqs, filter)).flatMap(
    ({ id, seq, scope }) => {
      const seenFrom = scopes.find((own) => isWithin(own, scope))
      return seenFrom ? { id, seq, scope: seenFrom } : []
    },
  )
  const claims = await tables.claims.find('memory', idsOf(seen))
  const ids = keyBy(seen, ({ seq }) => seq)
  const byMemory = groupBy(claims, ({ memory }) => memory)
  const analyser = new Analyser()
  const matches = ({ key, value = '' }: Claim): number =>
    analyser.terms(`${key} ${value}`).filter(({ text }) => query.terms.includes(text)).length
  return seqs
    .flatMap((seq) => ids.get(seq) ?? [])
    .flatMap(({ id, scope }) =>
      (byMemory.get(id) ?? [])
        .toSorted((a, b) => matches(b) - matches(a))
        .map((claim) => ({ claim, scope })),
    )
}
