import { keyBy, unique } from '../../model/collections.ts'
import type { Finding } from '../../model/extraction/findings.ts'
import { type Background, gainsSecondValue, keysBehind } from '../../model/extraction/fitting.ts'
import { usual } from '../../model/extraction/vocabulary.ts'
import type { Claim, ClaimDraft } from '../../model/facts/claim.ts'
import type { Definition } from '../../model/facts/definition.ts'
import type { KeyRecord } from '../../model/facts/entries.ts'
import { sourceOf } from '../../model/memory/memory.ts'
import type { LocalScope } from '../../model/scope.ts'
import type { Instant } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import { takeCommitNumber } from '../../storage/memory/tenants.ts'
import type { Call } from '../gate/call.ts'
import { loadRecords } from '../lookup/records.ts'
import type { Source } from './sources.ts'

interface Setting {
  source: Source
  findings: readonly Finding[]
  /** The turn's order among turns with the same time, and the ids of its earlier quotes. */
  commit: number
  quotes: readonly string[]
}

/** What was known before a turn, on the keys that are relevant to its claims. */
export async function backgroundOf(
  call: Call,
  tables: Tables,
  { source, findings, commit, quotes }: Setting,
  now: Instant,
): Promise<Background> {
  const { scope, observedAt: saidAt, private: isPrivate } = source.memory
  const claims = findings.map(({ claim }) => claim)
  const viewpoints = claims.flatMap((claim) =>
    keysBehind(claim.key).map((key) => ({ subject: claim.subject ?? '', key, scope })),
  )
  const isBefore = (claim: Claim): boolean =>
    !quotes.includes(claim.memory) &&
    !(claim.validFrom === saidAt && (claim.commit ?? 0) > commit) &&
    // A quote that is not private must not depend on a private claim, or it would leak that claim.
    (isPrivate || !claim.private)
  const records = [...(await loadRecords(call, tables, viewpoints)).values()].map((record) => ({
    ...record,
    claims: record.claims.filter(isBefore),
  }))
  const byName = keyBy(records, ({ subject, key }) => JSON.stringify([subject, key]))
  const background: Background = {
    saidAt,
    now,
    widened: [],
    recordOf: ({ subject, key }) => byName.get(JSON.stringify([subject, key])) as KeyRecord,
  }

  const widened: string[] = []
  for (const claim of claims) {
    const { key } = claim
    const isMany = usual(key) ? usual(key)?.many : gainsSecondValue(claim, findings, background)
    if (!isMany || background.recordOf(claim).definitions.length > 0) continue
    const made = await defineMany(call, tables, { ...claim, scope }, now)
    if (!made) continue
    widened.push(key)
    for (const record of records) if (record.key === key) record.definitions = [made]
  }
  return { ...background, widened }
}

/** Defines a key as many-valued, unless a writer other than an extractor has used it. */
async function defineMany(
  call: Call,
  tables: Tables,
  { subject = '', key, scope }: ClaimDraft & { scope: LocalScope },
  now: Instant,
): Promise<Definition | undefined> {
  const fact = call.keys.fact(call.caller.tenant, subject, key)
  const users = unique((await tables.claims.find('fact', [fact])).map(({ memory }) => memory))
  if (!(await tables.memories.outlines('id', users)).every(sourceOf)) return undefined
  const definition: Definition = {
    ...{ key, many: true, implied: true, recordedAt: now },
    id: call.runtime.newEventId(),
    seq: takeCommitNumber(tables.state),
    scope: call.keys.hashScope(call.caller.tenant, scope),
  }
  await tables.definitions.insert(definition)
  return definition
}
