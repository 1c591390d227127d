import { AsknownError, orRefusal } from '../../model/errors.ts'
import { type Caller, reachOf } from '../../model/identity.ts'
import type { Memory } from '../../model/memory.ts'
import { type Origin, weaker } from '../../model/origin.ts'
import { isWithin } from '../../model/scope.ts'
import { standingAt } from '../../model/standing.ts'
import { type Instant, momentOf } from '../../model/time.ts'
import type { KeyUse } from '../../storage/memory/idempotency.ts'
import { expectLive } from '../read/lookup.ts'
import { isDuplicate } from './duplicate.ts'
import type { Precedents } from './precedents.ts'
import type { Prepared } from './prepare.ts'

export interface Situation {
  caller: Caller
  now: Instant
  /** The `seq` of the tenant's newest memory. */
  lastMemory: number
  newId(): string
}

/** What becomes of one write. */
export interface Decision {
  write: Prepared
  id: string
  result: KeyUse['result']
  /** The memory to add, unless the write is a duplicate or a retry. */
  memory?: Memory
  /** The first use of an idempotency key, to add. */
  keyUse?: KeyUse
}

/**
 * Decides each write in turn, with no I/O. A later write sees the earlier ones, which are added to
 * `precedents`; a refused one changes nothing.
 */
export function planWrites(
  writes: readonly (Prepared | AsknownError)[],
  precedents: Precedents,
  situation: Situation,
): (Decision | AsknownError)[] {
  let { lastMemory } = situation
  return writes.map((write) => {
    if (write instanceof AsknownError) return write
    const decision = orRefusal(
      () => retry(write, precedents) ?? decide(write, precedents, { ...situation, lastMemory }),
    )
    if (decision instanceof AsknownError) return decision
    const { memory, keyUse } = decision
    if (keyUse) precedents.keyUses.set(keyUse.key, keyUse)
    if (memory) lastMemory = memory.seq
    if (memory && memory.kind !== 'turn') {
      const twins = precedents.twins.get(write.digest) ?? []
      twins.push({ memory, cites: write.draft.cites })
      precedents.twins.set(write.digest, twins)
    }
    return decision
  })
}

function retry(write: Prepared, { keyUses }: Precedents): Decision | undefined {
  const first = write.idempotency && keyUses.get(write.idempotency.key)
  if (!first) return undefined
  if (first.input === undefined) {
    const cause = `idempotencyKey: it wrote memory ${first.memory}, which has been erased.`
    throw new AsknownError('ERASED', `${cause} Do not retry this write.`)
  }
  if (!write.idempotency?.accepts.includes(first.input)) {
    const cause = 'idempotencyKey: it was used before with other input.'
    throw new AsknownError('CONFLICT', `${cause} Use a new key for a new memory.`)
  }
  return { write, id: first.memory, result: first.result }
}

function decide(write: Prepared, precedents: Precedents, situation: Situation): Decision {
  const { caller, now } = situation
  refuseErasedText(write, precedents, caller)
  const origin = originAfterEvidence(write, precedents, now)
  const context = { reach: reachOf(caller), now }
  const twins = precedents.twins.get(write.digest)
  const twin = twins?.find((candidate) => isDuplicate(write.draft, origin, candidate, context))
  const memory = twin?.memory ?? newMemory(write, origin, situation)
  const result: Decision['result'] = {
    outcome: twin ? 'duplicate' : 'stored',
    standing: standingAt(memory, momentOf({}, now)),
  }
  const keyed = write.idempotency
  return {
    write,
    id: memory.id,
    result,
    memory: twin ? undefined : memory,
    keyUse: keyed && { key: keyed.key, input: keyed.input, memory: memory.id, result },
  }
}

function refuseErasedText({ blockedBy }: Prepared, { blocks }: Precedents, caller: Caller): void {
  const [block] = blockedBy.flatMap((digest) => blocks.get(digest) ?? [])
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

/** Checks what the write cites. Derived text never outranks its evidence. */
function originAfterEvidence(write: Prepared, { cited }: Precedents, now: Instant): Origin {
  let { origin } = write
  for (const id of write.draft.cites) {
    const evidence = expectLive(cited, id, now).memory
    if (!isWithin(write.scope, evidence.scope) || (evidence.private && !write.draft.private)) {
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

function newMemory({ draft, scope }: Prepared, origin: Origin, situation: Situation): Memory {
  const { across: _across, cites: _cites, idempotencyKey: _key, ...fields } = draft
  const { observedAt = situation.now, validFrom = observedAt, validUntil } = draft
  if (validUntil !== undefined && validUntil <= validFrom) {
    throw new AsknownError(
      'INVALID_INPUT',
      'validUntil: must be after validFrom, which defaults to observedAt, and that to now.',
    )
  }
  return {
    ...fields,
    id: situation.newId(),
    seq: situation.lastMemory + 1,
    scope,
    actor: situation.caller.actor,
    origin,
    observedAt,
    validFrom,
    recordedAt: situation.now,
  }
}
