import { AsknownError, orRefusal } from '../../model/errors.ts'
import type { Claim } from '../../model/facts/claim.ts'
import { definitionAt } from '../../model/facts/definition.ts'
import type { Caller } from '../../model/identity.ts'
import { isSuspicion, type NewMark } from '../../model/marks/marks.ts'
import type { NewMemory } from '../../model/memory/fields.ts'
import { statedIn } from '../../model/memory/fields.ts'
import type { Memory } from '../../model/memory/memory.ts'
import { type Origin, weaker } from '../../model/origin.ts'
import { mapPaced } from '../../model/pace.ts'
import type { Access } from '../../model/rules/access.ts'
import { hasMoreReaders } from '../../model/scope.ts'
import type { Instant } from '../../model/time.ts'
import type { KeyUse } from '../../storage/memory/idempotency.ts'
import { expectLive } from '../lookup/lookup.ts'
import { admit, type Conduct } from './admission.ts'
import { checkClaim, datesOf } from './claims.ts'
import { addsTo, duplicateOf } from './duplicate.ts'
import { type Precedents, repeatedBy } from './precedents.ts'
import type { Prepared } from './prepare.ts'

export interface Situation {
  access: Access
  writer: Conduct
  /** The commit's known time, and the wall clock's time. */
  now: Instant
  clock: Instant
  /** When the writes were made, which is earlier if they have waited in an outbox. */
  saidAt: Instant
  commit: number
  /** The `seq` of the tenant's newest memory, and of its newest claim. */
  lastMemory: number
  lastClaim: number
  newId(): string
}

/** All that one write adds to the store. */
export interface Addition {
  write: Prepared
  memory: Memory
  claims: Claim[]
  marks: NewMark[]
  /** The ids of its inferred citations: the memories that it repeats. */
  repeats: readonly string[]
}

/** What becomes of one write. */
export type Decision =
  | ({ outcome: 'stored' } & Addition)
  | { outcome: 'duplicate'; write: Prepared; memory: Memory; kept: Addition | undefined }
  | { outcome: 'retry'; write: Prepared; key: string }

/**
 * Decides each write in turn, with no I/O. A later write sees the earlier ones, which are added to
 * `precedents`; a refused one changes nothing.
 */
export function planWrites(
  writes: readonly (Prepared | AsknownError)[],
  precedents: Precedents,
  start: Situation,
): Promise<(Decision | AsknownError)[]> {
  const situation = { ...start }
  return mapPaced(writes, (write) => {
    if (write instanceof AsknownError) return write
    const decision = orRefusal(
      () => retry(write, precedents) ?? decide(write, precedents, situation),
    )
    if (decision instanceof AsknownError || decision.outcome === 'retry') return decision
    const added = decision.outcome === 'stored' ? decision : decision.kept
    if (write.idempotency) {
      const { key, input } = write.idempotency
      precedents.keyUses.set(key, { key, input, memory: (added ?? decision).memory.id })
    }
    situation.lastMemory += Number(added !== undefined)
    situation.lastClaim += added?.claims.length ?? 0
    if (decision.outcome === 'stored') setPrecedent(decision, precedents, situation.clock)
    return decision
  })
}

function setPrecedent(
  { write, memory, claims, marks }: Addition,
  { twins, stored, changed, lastClaims }: Precedents,
  clock: Instant,
): void {
  stored.set(write, memory)
  if (marks.some(({ question }) => isSuspicion(question?.reason))) return
  for (const mark of marks) if (mark.other) changed.add(mark.memory)
  for (const { fact } of claims) lastClaims.set(fact, memory.id)
  if (memory.kind === 'turn' || (memory.validUntil ?? Infinity) <= clock) return
  const same = twins.get(write.likeness) ?? []
  same.push({
    memory,
    isPending: false,
    isQuarantined: false,
    cites: write.draft.cites,
    claims,
    isOutdated: false,
    duplicates: [],
  })
  twins.set(write.likeness, same)
}

function retry(write: Prepared, { keyUses }: Precedents): Decision | undefined {
  const first: KeyUse | undefined = write.idempotency && keyUses.get(write.idempotency.key)
  if (!first) return undefined
  if (first.input === undefined) {
    const cause = `idempotencyKey: it wrote memory ${first.memory}, which has been erased.`
    throw new AsknownError('ERASED', `${cause} Do not retry this write.`)
  }
  if (!write.idempotency?.accepts.includes(first.input)) {
    const cause = `idempotencyKey: it was used before with other input, for memory ${first.memory}.`
    throw new AsknownError('CONFLICT', `${cause} Use a new key for a new memory.`)
  }
  return { outcome: 'retry', write, key: first.key }
}

function decide(write: Prepared, precedents: Precedents, situation: Situation): Decision {
  const { access, now, clock } = situation
  const { caller } = access
  refuseErasedText(write, precedents, caller)
  const { replaces } = write.draft
  const replaced = replaces === undefined ? undefined : expectLive(precedents.named, replaces, now)
  const isPrivate = write.draft.private ?? replaced?.memory.private ?? false
  const repeated = repeatedBy(write, precedents)
  const origin = [precedents.lineages.get(write) ?? [], repeated]
    .flat()
    .reduce(
      (least, source) => weaker(least, source.origin),
      originAfterEvidence(write, isPrivate, precedents, now),
    )
  const { kind, tags } = write.draft
  access.expect('write', { kind, tags, origin, scope: write.scope, private: isPrivate })
  const decided = { origin, private: isPrivate }
  const add = (): Addition => addition(write, decided, precedents, situation)
  const twin = duplicateOf(write, precedents, { origin, clock, caller })
  if (!twin) return { outcome: 'stored', ...add() }

  const wasShown = repeated.some(({ id }) => id === twin.memory.id)
  const kept = addsTo(twin, write, caller, { wasShown })
    ? inReserve(orRefusal(add), twin.memory)
    : undefined
  if (kept) twin.duplicates.push(kept.memory)
  return { outcome: 'duplicate', write, memory: twin.memory, kept }
}

function addition(
  write: Prepared,
  decided: Pick<Memory, 'origin' | 'private'>,
  precedents: Precedents,
  situation: Situation,
): Addition {
  const memory = newMemory(write, decided, situation)
  const rules = write.claims.map((claim, position) => {
    const definitions = precedents.definitionsOf({ key: claim.fixed.key, scope: write.scope })
    const definition = definitionAt(definitions, situation.now)
    checkClaim(claim, position, memory, definition)
    return definition
  })
  const { access, writer, clock } = situation
  const { held, marks } = admit(write, memory, rules, { precedents, access, writer, clock })
  const repeats = repeatedBy(write, precedents).map(({ id }) => id)
  return { write, memory, marks, repeats, claims: newClaims(write, memory, held, situation) }
}

/** Marks a duplicate as kept in reserve. It is dropped if, as a new memory, it would be refused or wait for review. */
function inReserve(alone: Addition | AsknownError, original: Memory): Addition | undefined {
  if (alone instanceof AsknownError || alone.marks.length > 0) return undefined
  const { id, actor, origin, recordedAt: at } = alone.memory
  return {
    ...alone,
    marks: [{ type: 'duplicate', memory: id, other: original.id, actor, origin, at }],
  }
}

function refuseErasedText({ blockedBy }: Prepared, { blocks }: Precedents, caller: Caller): void {
  const block = blockedBy.map((digest) => blocks.get(digest)).find(Boolean)
  if (!block) return
  const remedy =
    block.private && !caller.oversees
      ? 'An owner can lift that.'
      : `An owner can lift that with: unblock ${block.id}`
  throw new AsknownError(
    'ERASED',
    `text: it was erased from this scope, and is not saved again. ${remedy}`,
  )
}

/** Validates the write's citations, and returns its origin, which is never stronger than that of its evidence. */
function originAfterEvidence(
  write: Prepared,
  isPrivate: boolean,
  { named }: Precedents,
  now: Instant,
): Origin {
  let { origin } = write
  for (const id of write.draft.cites) {
    const evidence = expectLive(named, id, now).memory
    if (hasMoreReaders({ scope: write.scope, private: isPrivate }, evidence)) {
      throw new AsknownError(
        'FORBIDDEN',
        `cites: not everyone who could read this memory may read ${id}. ` +
          'Give it a scope and privacy at least as narrow as that memory has.',
      )
    }
    origin = weaker(origin, evidence.origin)
  }
  return origin
}

function newMemory(
  { draft, scope, writtenFrom, anchoring, correction }: Prepared,
  decided: Pick<Memory, 'origin' | 'private'>,
  situation: Situation,
): NewMemory {
  const { observedAt = situation.saidAt, validFrom = observedAt, validUntil } = draft
  if (validUntil !== undefined && validUntil <= validFrom) {
    throw new AsknownError(
      'INVALID_INPUT',
      'validUntil: must be after validFrom, which defaults to observedAt, or else to now.',
    )
  }
  return Object.assign(statedIn(draft), {
    anchors: anchoring.names,
    validUntil,
    origin: decided.origin,
    private: decided.private,
    id: situation.newId(),
    seq: situation.lastMemory + 1,
    scope,
    actor: correction?.move ? correction.actor : situation.access.caller.actor,
    observedAt,
    validFrom,
    recordedAt: situation.now,
    claimCount: draft.claims.length,
    form: draft.form,
    writtenFrom,
  })
}

function newClaims(
  { draft, claims, correction }: Prepared,
  memory: Memory,
  held: readonly boolean[],
  situation: Situation,
): Claim[] {
  const isDated = (draft.validFrom ?? draft.observedAt) !== undefined
  // A correction of an undated memory keeps that memory's order among claims with the same start.
  const commit = isDated ? correction?.commit : situation.commit
  return claims.map((claim, position) => ({
    ...claim.fixed,
    ...datesOf(claim, memory),
    seq: situation.lastClaim + position + 1,
    memory: memory.id,
    origin: memory.origin,
    commit: draft.commit ?? (claim.draft.validFrom === undefined ? commit : undefined),
    recordedAt: memory.recordedAt,
    held: held[position] ?? false,
    private: memory.private,
    erased: false,
  }))
}
