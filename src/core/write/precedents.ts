import { chunks, groupBy, idsOf, keyBy, unique } from '../../model/collections.ts'
import type { Claim } from '../../model/facts/claim.ts'
import { LIMITS } from '../../model/limits.ts'
import { fateOf, isDistrust, isLive, isSuspicion } from '../../model/marks/marks.ts'
import type { Memory } from '../../model/memory/memory.ts'
import { giveWay } from '../../model/pace.ts'
import { Assessment } from '../../model/standing/assessment.ts'
import { type Status, waits } from '../../model/standing/standing.ts'
import type { Instant } from '../../model/time.ts'
import { together } from '../../model/together.ts'
import type { KeyUse } from '../../storage/memory/idempotency.ts'
import type { Queries, Tables } from '../../storage/memory/tables.ts'
import type { Tombstone } from '../../storage/memory/tombstones.ts'
import type { Call } from '../gate/call.ts'
import { admitted } from '../lookup/admitted.ts'
import { type Lookup, lookUp } from '../lookup/lookup.ts'
import { type DefinitionsOf, loadDefinitions } from '../lookup/records.ts'
import { loadStandingInputs } from '../lookup/standing-inputs.ts'
import { signatureOf } from './claims.ts'
import { type Lineage, loadLineages } from './lineage.ts'
import type { Prepared } from './prepare.ts'
import type { Trace } from './tracing.ts'

const WRITES_A_LOOKUP = 512

/** A current, stale or waiting memory that the caller may read, with the same text, scope and claims as a write. */
export interface Twin {
  memory: Memory
  isPending: boolean
  isQuarantined: boolean
  cites: readonly string[]
  claims: readonly Claim[]
  /** Whether a later claim has followed one of its claims. */
  isOutdated: boolean
  /** Its duplicates that are kept in reserve. */
  duplicates: Memory[]
}

/** Everything already in the store that is relevant to some writes. */
export interface Precedents {
  /** By hashed key. */
  keyUses: Map<string, KeyUse>
  /** By likeness. */
  twins: Map<string, Twin[]>
  /** The digests of the writes' texts that are already in quarantine. */
  suspected: ReadonlySet<string>
  /** By digest, the erased texts that may not be saved again. */
  blocks: ReadonlyMap<string | undefined, Tombstone>
  /** What the writes cite, replace or correct. */
  named: Lookup
  /** For the memory being corrected: whether it is already corrected or moved, and what it replaces. */
  corrected: { isDone: boolean; replaces: string[] }
  definitionsOf: DefinitionsOf
  /** The digests of the writes' texts and values that a reviewer has rejected. */
  rejected: ReadonlySet<string>
  /** The ids of the cited memories that are in quarantine. */
  quarantined: ReadonlySet<string>
  /** Only for the writes that repeat something. */
  lineages: ReadonlyMap<Prepared, Lineage>
  /** From the batch's earlier writes: what they stored, the ids that they change, and each fact's last claimant. */
  stored: Map<Prepared, Memory>
  changed: Set<string>
  lastClaims: Map<string, string>
}

/** The rows that match the writes' hashes and keys. */
export interface HashMatches
  extends Pick<Precedents, 'keyUses' | 'blocks' | 'definitionsOf' | 'rejected'> {
  /** The `seq` of each memory with the same text in the same scope. */
  same: number[]
}

/** Takes one flight, unless the batch is long. */
export async function matchesOf(
  call: Call,
  queries: Queries,
  writes: readonly Prepared[],
): Promise<HashMatches> {
  const claimed = writes.flatMap(({ claims, scope }) =>
    claims.map(({ fixed: { key } }) => ({ key, scope })),
  )
  const inTurn = async (): Promise<Hits[]> => {
    const parts: Hits[] = []
    for (const some of chunks(writes, WRITES_A_LOOKUP)) {
      if (parts.length > 0) await giveWay()
      parts.push(await hitsOf(queries, some))
    }
    return parts
  }
  const [parts, definitionsOf] = await together([inTurn(), loadDefinitions(call, queries, claimed)])
  return {
    keyUses: keyBy(
      parts.flatMap(({ keyUses }) => keyUses),
      ({ key }) => key,
    ),
    blocks: keyBy(
      parts.flatMap(({ blocks }) => blocks),
      ({ digest }) => digest,
    ),
    rejected: new Set(parts.flatMap(({ rejected }) => [...rejected])),
    definitionsOf,
    same: unique(parts.flatMap(({ same }) => same)),
  }
}

interface Hits extends Pick<HashMatches, 'rejected' | 'same'> {
  keyUses: KeyUse[]
  blocks: Tombstone[]
}

async function hitsOf(queries: Queries, writes: readonly Prepared[]): Promise<Hits> {
  const rejectable = [...writes, ...writes.flatMap(({ claims }) => claims)]
  const sought = writes.filter(({ draft }) => draft.kind !== 'turn' && !draft.form)
  const times = sought.flatMap(({ draft }) => draft.observedAt ?? [])
  const [keyUses, blocks, rejected, same] = await together([
    queries.idempotency.find(writes.flatMap(({ idempotency }) => idempotency?.key ?? [])),
    queries.tombstones.byDigests(writes.flatMap(({ blockedBy }) => blockedBy)),
    queries.rejections.among(rejectable.flatMap(({ rejectedAs }) => rejectedAs)),
    // An event log may repeat one text thousands of times, so filter by time if every write has one.
    queries.memories.withDigests(
      sought.map(({ digest }) => digest),
      times.length === sought.length ? times : undefined,
    ),
  ])
  return { keyUses, blocks, rejected, same }
}

/** Runs queries only if a write has a twin, or names or repeats another memory. */
export async function loadPrecedents(
  call: Call,
  tables: Tables,
  writes: readonly Prepared[],
  { same, ...matches }: HashMatches,
  traces: ReadonlyMap<Prepared, Trace>,
): Promise<Precedents> {
  const [twins, named, lineages] = await together([
    loadTwins(call, tables, same),
    loadNamed(call, tables, writes),
    loadLineages(call, tables, writes, traces),
  ])
  return {
    ...matches,
    ...twins,
    ...named,
    lineages,
    stored: new Map(),
    changed: new Set(),
    lastClaims: new Map(),
  }
}

async function loadNamed(
  call: Call,
  tables: Tables,
  writes: readonly Prepared[],
): Promise<Pick<Precedents, 'named' | 'corrected' | 'quarantined'>> {
  const corrected = writes.flatMap(({ correction }) => correction?.id ?? [])
  const cited = unique(writes.flatMap(({ draft }) => draft.cites))
  const replaced = writes.flatMap(({ draft }) => draft.replaces ?? [])
  const [onCorrected, byCorrected] = await together([
    tables.marks.find('memory', corrected),
    tables.marks.find('other', corrected),
  ])
  const replaces = byCorrected
    .filter((mark) => mark.type === 'replace' && isLive(mark, call.present))
    .map(({ memory }) => memory)
  const [named, quarantined] = await together([
    lookUp(call, tables, unique([...cited, ...replaced, ...corrected, ...replaces])),
    quarantinedAmong(tables, cited, call.now),
  ])
  const isDone = fateOf(onCorrected, call.now).retraction?.other !== undefined
  return { named, quarantined, corrected: { isDone, replaces } }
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
  seqs: readonly number[],
): Promise<Pick<Precedents, 'twins' | 'suspected'>> {
  if (seqs.length === 0) return { twins: new Map(), suspected: new Set() }
  const [stored, marks] = await together([tables.memories.bySeqs(seqs), tables.marks.onSeqs(seqs)])
  const memories = stored.map(({ memory }) => memory)
  const [citations, inputs, cleared] = await together([
    tables.citations.findStated('citing', idsOf(memories)),
    loadStandingInputs(call, tables, memories, { whole: true, marks }),
    admitted(tables, call.clearance, memories),
  ])
  const made = groupBy(citations, ({ citing }) => citing)
  const assessment = new Assessment(inputs, call.present)
  const readable = new Set(cleared)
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
      // Otherwise a distrusted writer could keep a text in review by saving it first.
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

/** The memories that a write repeats, and so gets inferred citations of. */
export function repeatedBy(write: Prepared, { lineages, stored }: Precedents): Memory[] {
  const { sources = [], turns = [] } = lineages.get(write) ?? {}
  const all = [...turns.flatMap((turn) => stored.get(turn) ?? []), ...sources]
  return all.slice(0, LIMITS.cites - write.draft.cites.length)
}
