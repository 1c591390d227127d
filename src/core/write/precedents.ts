import { groupBy, keyBy, unique } from '../../model/collections.ts'
import type { Claim } from '../../model/facts/claim.ts'
import type { Memory } from '../../model/memory.ts'
import { Assessment } from '../../model/standing/assessment.ts'
import { fateOf, isDistrust, isLive, isSuspicion } from '../../model/standing/marks.ts'
import { type Status, waits } from '../../model/standing/standing.ts'
import type { Instant } from '../../model/time.ts'
import type { KeyUse } from '../../storage/memory/idempotency.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import type { Tombstone } from '../../storage/memory/tombstones.ts'
import { type DefinitionsOf, loadDefinitions } from '../facts/records.ts'
import type { Call } from '../gate/call.ts'
import { admitted } from '../read/admitted.ts'
import { type Lookup, lookUp } from '../read/lookup.ts'
import { loadStandingInputs } from '../read/standing-inputs.ts'
import { signatureOf } from './claims.ts'
import type { Prepared } from './prepare.ts'

/** A current, stale or waiting memory that the caller may read, with the same text, scope and claims as a write. */
export interface Twin {
  memory: Memory
  isPending: boolean
  isQuarantined: boolean
  cites: readonly string[]
  claims: readonly Claim[]
  /** Whether something has come after one of its claims. */
  isOutdated: boolean
  /** The duplicates of it that are kept in reserve. */
  duplicates: Memory[]
}

/** All that the store already holds that bears on some writes. */
export interface Precedents {
  /** By hashed key. */
  keyUses: Map<string, KeyUse>
  /** By likeness. */
  twins: Map<string, Twin[]>
  /** The digests of their texts that are in quarantine already. */
  suspected: ReadonlySet<string>
  /** By digest. */
  blocks: ReadonlyMap<string | undefined, Tombstone>
  /** What the writes cite, replace or correct. */
  named: Lookup
  /** Of the memory that they correct: whether that is done already, and what it replaces. */
  corrected: { isDone: boolean; replaces: string[] }
  definitionsOf: DefinitionsOf
  /** The digests of their texts and values that a reviewer has rejected. */
  rejected: ReadonlySet<string>
  /** Those of the cited memories that are in quarantine. */
  quarantined: ReadonlySet<string>
  /** From the earlier writes of this commit: what they change, and by fact, the last to claim. */
  changed: Set<string>
  lastClaims: Map<string, string>
}

export async function loadPrecedents(
  call: Call,
  tables: Tables,
  writes: readonly Prepared[],
  now: Instant,
): Promise<Precedents> {
  const keys = writes.flatMap(({ idempotency }) => idempotency?.key ?? [])
  const blocks = await tables.tombstones.byDigests(writes.flatMap(({ blockedBy }) => blockedBy))
  const corrected = writes.flatMap(({ correction }) => correction?.id ?? [])
  const cited = unique(writes.flatMap(({ draft }) => draft.cites))
  const named = cited.concat(writes.flatMap(({ draft }) => draft.replaces ?? []))
  const claimed = writes.flatMap(({ claims, scope }) =>
    claims.map(({ fixed: { key }, rejectedAs }) => ({ key, scope, rejectedAs })),
  )
  const said = [...writes, ...claimed].flatMap(({ rejectedAs }) => rejectedAs)
  const { retraction } = fateOf(await tables.marks.find('memory', corrected), now)
  const replaces = (await tables.marks.find('other', corrected))
    .filter((mark) => mark.type === 'replace' && isLive(mark, call.present))
    .map(({ memory }) => memory)
  return {
    keyUses: keyBy(await tables.idempotency.find(keys), ({ key }) => key),
    ...(await loadTwins(call, tables, writes)),
    blocks: keyBy(blocks, ({ digest }) => digest),
    named: await lookUp(call, tables, unique([...named, ...corrected, ...replaces])),
    corrected: { isDone: retraction?.other !== undefined, replaces },
    definitionsOf: await loadDefinitions(call, tables, claimed),
    rejected: await tables.rejections.among(said),
    quarantined: await quarantinedAmong(tables, cited, now),
    changed: new Set(),
    lastClaims: new Map(),
  }
}

async function quarantinedAmong(
  { marks }: Tables,
  ids: readonly string[],
  now: Instant,
): Promise<Set<string>> {
  const byMemory = groupBy(await marks.find('memory', ids), ({ memory }) => memory)
  const isQuarantined = (id: string): boolean =>
    isSuspicion(fateOf(byMemory.get(id) ?? [], now).hold?.question?.reason)
  return new Set(ids.filter(isQuarantined))
}

async function loadTwins(
  call: Call,
  tables: Tables,
  writes: readonly Prepared[],
): Promise<Pick<Precedents, 'twins' | 'suspected'>> {
  const sought = writes.filter(({ draft }) => draft.kind !== 'turn' && !draft.form)
  const times = sought.flatMap(({ draft }) => draft.observedAt ?? [])
  // A log of events may say the same thing thousands of times, and only one can match a given time.
  const stored = await tables.memories.byDigests(
    sought.map(({ digest }) => digest),
    times.length === sought.length ? times : undefined,
  )
  const memories = stored.map(({ memory }) => memory)
  const citations = await tables.citations.find(
    'citing',
    memories.map(({ id }) => id),
  )
  const made = groupBy(citations, ({ citing }) => citing)
  const inputs = await loadStandingInputs(call, tables, memories, { whole: true })
  const assessment = new Assessment(inputs, call.present)
  const readable = new Set(await admitted(tables, call.clearance, memories))
  const duplicates = groupBy(
    memories,
    ({ id }) => fateOf(inputs.marks.get(id) ?? [], call.now).duplicate?.other,
  )
  const suspected = new Set<string>()
  const twins = stored
    .toSorted((a, b) => a.memory.seq - b.memory.seq)
    .flatMap(({ memory, filing }) => {
      const status = assessment.statusOf(memory)
      if (status.standing === 'quarantined') suspected.add(filing.digest)
      // A distrusted writer does not get to hold a text back by saying it first.
      const isOthers = isDistrust(status.reason?.cause) && memory.actor !== call.caller.actor
      if (!canBeDuplicated(status) || isOthers || !readable.has(memory)) return []
      const claims = inputs.claims.get(memory.id) ?? []
      return {
        memory,
        likeness: filing.digest + signatureOf(claims),
        isPending: waits(status.standing),
        isQuarantined: status.standing === 'quarantined',
        cites: (made.get(memory.id) ?? []).map(({ cited }) => cited),
        claims,
        isOutdated: assessment.hasOutdatedClaim(memory),
        duplicates: duplicates.get(memory.id) ?? [],
      }
    })
  return { twins: groupBy(twins, ({ likeness }) => likeness), suspected }
}

function canBeDuplicated({ standing, reason }: Status): boolean {
  return (
    (['current', 'stale'].includes(standing) || waits(standing)) && reason?.cause !== 'unreviewed'
  )
}
