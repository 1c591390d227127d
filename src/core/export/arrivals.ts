import { unique } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import type { Checked, ClaimRecord } from '../../model/export/record.ts'
import { type Claim, ERASED_VALUE } from '../../model/facts/claim.ts'
import { erasedConditions } from '../../model/facts/condition.ts'
import type { Definition } from '../../model/facts/definition.ts'
import type { Indexer } from '../../model/index/entry.ts'
import type { NewMemory } from '../../model/memory/fields.ts'
import { statedIn } from '../../model/memory/fields.ts'
import type { LocalScope } from '../../model/scope.ts'
import type { Instant } from '../../model/time.ts'
import { type TenantState, takeCommitNumber } from '../../storage/memory/tenants.ts'
import type { Tombstone } from '../../storage/memory/tombstones.ts'
import type { Call } from '../gate/call.ts'
import { checkClaim, type PreparedClaim, prepareClaim } from '../write/claims.ts'
import type { Addition } from '../write/plan.ts'
import { type Prepared, preparer } from '../write/prepare.ts'

type Placing = Pick<Claim, 'memory' | 'origin' | 'recordedAt' | 'private'>

/** Turns an export's records into the rows of one commit, with this store's numbers and hashes. */
export class Arrivals {
  readonly definitions: Definition[] = []
  readonly tombstones: Tombstone[] = []
  readonly blanks: Claim[] = []
  readonly additions: Addition[] = []
  readonly #call: Call
  readonly #state: TenantState
  readonly #index: Indexer
  #newest: Instant
  #lastClaim: number

  /** `newest` is when the tenant's newest memory was recorded. */
  constructor(call: Call, state: TenantState, index: Indexer, newest: Instant) {
    this.#call = call
    this.#state = state
    this.#index = index
    this.#newest = newest
    this.#lastClaim = state.lastClaim
  }

  /** Keeps a record's `recordedAt`, unless the store has a newer memory. Backdating would then change the store's past. */
  knownAt(recordedAt: Instant): Instant {
    const { now } = this.#call
    return recordedAt >= this.#newest ? Math.min(recordedAt, now) : now
  }

  addKey({ type: _, valueType: type, scope, recordedAt, ...rules }: Checked<'key'>): void {
    const seq = takeCommitNumber(this.#state)
    const made = { seq, scope: this.#hashScope(scope), recordedAt: this.knownAt(recordedAt) }
    this.definitions.push({ ...rules, type, ...made })
  }

  addErased(record: Omit<Checked<'erased'>, 'type' | 'marks'>): void {
    const { id, scope, erasedAt, private: isPrivate } = record
    this.tombstones.push({
      id,
      scope: this.#hashScope(scope),
      private: isPrivate,
      erasedAt,
      digest: undefined,
    })
    for (const blank of record.blanks) {
      const placing = {
        memory: id,
        origin: blank.origin,
        private: isPrivate,
        recordedAt: this.knownAt(blank.recordedAt),
      }
      const claim = this.#claim(prepareClaim(blank, scope, this.#call), blank, placing)
      const { valueErased, conditionsErased: number } = blank
      this.blanks.push({
        ...claim,
        ...{ subject: '', key: '', erased: true },
        ...(valueErased && { value: ERASED_VALUE }),
        ...(number !== undefined && { conditions: erasedConditions(String(number)) }),
      })
    }
  }

  /** Redacts secrets and analyses the text, as for any write. */
  prepare(record: Checked<'memory'>): Prepared {
    const { caller, keys } = this.#call
    const inScope = { caller: { ...caller, scope: record.scope, servesAnyUser: false }, keys }
    const write = preparer(
      inScope,
      this.#index,
      this.#state.secretPatterns,
    )({ ...record, across: [] })
    return { ...write, anchoring: { names: write.draft.anchors, sightings: record.sightings } }
  }

  addMemory(record: Checked<'memory'>, write: Prepared): void {
    const { id, scope, actor, origin, observedAt, validFrom, validUntil } = record
    if (validUntil !== undefined && validUntil <= validFrom)
      throw new AsknownError('INVALID_INPUT', 'validUntil: must be after validFrom.')
    const memory: NewMemory = {
      ...statedIn(write.draft),
      ...{ id, scope, actor, origin, observedAt, validFrom, validUntil },
      anchors: write.draft.anchors,
      private: record.private,
      form: record.form,
      writtenFrom: record.writtenFrom,
      seq: this.#state.lastMemory + this.additions.length + 1,
      recordedAt: this.knownAt(record.recordedAt),
      claimCount: write.claims.length,
    }
    for (const [at, claim] of write.claims.entries()) checkClaim(claim, at, memory, { many: true })
    const placing = { memory: id, origin, recordedAt: memory.recordedAt, private: memory.private }
    const claims = write.claims.map((claim, at) =>
      this.#claim(claim, record.claims[at] as ClaimRecord, placing),
    )
    this.#newest = memory.recordedAt
    const repeats = unique(record.repeats ?? []).filter((one) => !record.cites.includes(one))
    this.additions.push({ write, memory, claims, repeats, marks: [] })
  }

  #claim({ fixed }: PreparedClaim, record: ClaimRecord, placing: Placing): Claim {
    const { validFrom, validUntil, commit, held } = record
    return {
      ...fixed,
      ...placing,
      validFrom,
      validUntil,
      commit,
      held,
      seq: ++this.#lastClaim,
      erased: false,
    }
  }

  #hashScope(scope: LocalScope): LocalScope {
    return this.#call.keys.hashScope(this.#call.caller.tenant, scope)
  }
}
