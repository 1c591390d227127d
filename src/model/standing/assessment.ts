import type { Drift } from '../anchors/anchor.ts'
import { unique } from '../collections.ts'
import type { Claim } from '../facts/claim.ts'
import type { KeyRecord } from '../facts/entries.ts'
import { Succession } from '../facts/succession.ts'
import { counts, fateOf, type Hold, isOpen, isSuspicion, type Mark } from '../marks/marks.ts'
import type { Outline } from '../memory/memory.ts'
import type { Instant, Moment } from '../time.ts'
import type { Cause, Reason, Standing, Status } from './standing.ts'

/** Everything that affects the standing of some memories, at any time. Maps are keyed by memory id unless noted. */
export interface StandingInputs {
  marks: ReadonlyMap<string, readonly Mark[]>
  claims: ReadonlyMap<string, readonly Claim[]>
  /** The memories that they depend on, except erased memories. */
  dependencies: ReadonlyMap<string, Outline>
  /** When each erased dependency was erased, if that is known. */
  erasures?: ReadonlyMap<string, Instant>
  /** Keyed by a claim's `topic`: the key record that is visible from the claim's scope. */
  records: ReadonlyMap<string, KeyRecord>
}

const RETRACTIONS: Partial<Record<Mark['type'], Cause>> = {
  withdraw: 'withdrawn',
  correct: 'corrected',
  move: 'moved',
  reject: 'rejected',
  reprocess: 'reprocessed',
}

/** The standing of some memories, at one moment. */
export class Assessment {
  readonly inputs: StandingInputs
  readonly moment: Moment
  readonly #successions = new Map<string, Succession>()
  readonly #drift: ReadonlyMap<string, Drift[]>

  /** `drift` maps a memory's id to its anchors that differ in the caller's checkout. */
  constructor(
    inputs: StandingInputs,
    moment: Moment,
    drift: ReadonlyMap<string, Drift[]> = new Map(),
  ) {
    this.#drift = drift
    this.inputs = inputs
    this.moment = moment
  }

  statusOf(memory: Outline): Status {
    return (
      this.#fallen(memory) ??
      this.#contested(memory) ??
      this.#stale(memory) ?? { standing: 'current' }
    )
  }

  /** The proposals that make a memory contested, newest first. */
  challengesTo({ id }: Pick<Outline, 'id'>): Mark[] {
    return this.#marks(id)
      .filter((mark) => mark.type !== 'hold' && mark.question?.reason === 'challenge')
      .filter((mark) => isOpen(mark, this.moment))
      .reverse()
  }

  /** The ids of newer memories that may disagree with this one, newest first, unless a reviewer has settled the conflict. */
  rivalsOf({ id }: Pick<Outline, 'id'>): string[] {
    const { knownAt } = this.moment
    const marks = this.#marks(id).filter(
      ({ type, at }) => (type === 'resemblance' || type === 'conflict') && at <= knownAt,
    )
    const settled = marks.filter((mark) => !counts(mark, knownAt)).map(({ other }) => other)
    return unique(
      marks.flatMap(({ other }) => (settled.includes(other) ? [] : (other ?? []))),
    ).reverse()
  }

  dependenciesOf(memory: Outline): string[] {
    return this.linkedFrom(memory, ['depends_on'])
  }

  /** The ids of the memories to which it has one of these relations. */
  linkedFrom({ id }: Outline, types: readonly Mark['type'][]): string[] {
    return this.#marks(id)
      .filter((mark) => types.includes(mark.type) && counts(mark, this.moment.knownAt))
      .flatMap(({ other }) => other ?? [])
  }

  /** Whether making one of its claims again, from now on, could change a fact. */
  hasOutdatedClaim({ id }: Outline): boolean {
    return this.#claims(id).some((claim) => this.#succession(claim)?.isOutdated(claim))
  }

  #fallen({ id, validUntil = Infinity }: Outline): Status | undefined {
    const { validAt, knownAt } = this.moment
    const { retraction, hold, trial, archival, replacement, duplicate } = fateOf(
      this.#marks(id),
      knownAt,
    )
    const reason = hold?.question?.reason
    if (retraction) {
      const status = marked('retracted', RETRACTIONS[retraction.type] ?? 'voided', retraction)
      if (isSuspicion(reason)) return flagged(status, { suspect: true })
      return reason === 'narrower_source' ? flagged(status, { withheld: true }) : status
    }
    if (isSuspicion(reason)) return because('quarantined', reason)
    if (hold && !isOpen(hold, this.moment)) {
      // A memory that is evidence for a fact is never archived just because its review expired.
      const isEvidence = this.#claims(id).some(({ held }) => !held)
      const status = because(isEvidence ? 'pending' : 'archived', 'unreviewed')
      return reason === 'narrower_source' ? flagged(status, { withheld: true }) : status
    }
    if (hold) return because('pending', reason as Hold)
    if (trial && !replacement && !archival)
      return because('pending', trial.type === 'trial' ? 'unproven' : 'demoted')
    if (archival)
      return marked('archived', archival.type === 'decay' ? 'decayed' : 'retention', archival)
    if (duplicate) return because('superseded', 'duplicate', duplicate.other)
    if (replacement && (replacement.from ?? Infinity) <= validAt)
      return marked('superseded', 'replaced', replacement)
    if (validUntil <= validAt) return because('superseded', 'expired')
    const followers = this.#claims(id).map((claim) => this.#succession(claim)?.followerOf(claim))
    const follower = followers.every(Boolean) && followers[0]
    return follower ? because('superseded', 'followed', follower.memory) : undefined
  }

  #contested(memory: Outline): Status | undefined {
    const [challenge] = this.challengesTo(memory)
    if (challenge)
      return marked('contested', challenge.other ? 'challenged' : 'retraction_proposed', challenge)
    for (const claim of this.#claims(memory.id)) {
      const rival = this.#succession(claim)?.rivalOf(claim)
      if (rival) return because('contested', 'tied', rival.memory)
    }
    return undefined
  }

  #stale(memory: Outline): Status | undefined {
    const anchors = this.#drift.get(memory.id)
    if (anchors) return { standing: 'stale', reason: { cause: 'anchor_changed', anchors } }
    const wasReplaced = ({ lifted }: Mark): boolean =>
      lifted?.outcome === 'erased' && lifted.at <= this.moment.knownAt
    if (this.#marks(memory.id).some(wasReplaced)) return because('stale', 'replacement_erased')
    for (const id of this.dependenciesOf(memory)) {
      const dependency = this.inputs.dependencies.get(id)
      if ((this.inputs.erasures?.get(id) ?? -Infinity) > this.moment.knownAt) continue
      if (!dependency) return because('stale', 'dependency_erased', id)
      const standing = this.#fallen(dependency)?.standing
      if (standing === 'superseded' || standing === 'retracted')
        return because('stale', `dependency_${standing}`, dependency.id)
    }
    return undefined
  }

  #marks(id: string): readonly Mark[] {
    return this.inputs.marks.get(id) ?? []
  }

  #claims(id: string): readonly Claim[] {
    return this.inputs.claims.get(id) ?? []
  }

  #succession({ topic }: Claim): Succession | undefined {
    const record = this.inputs.records.get(topic)
    if (record && !this.#successions.has(topic))
      this.#successions.set(topic, new Succession(record, this.moment))
    return this.#successions.get(topic)
  }
}

function because(standing: Standing, cause: Cause, memory?: string): Status {
  return { standing, reason: { cause, ...(memory && { memory }) } }
}

function marked(standing: Standing, cause: Cause, mark: Mark): Required<Status> {
  const { inheritedFrom, other, actor } = mark
  const why = inheritedFrom
    ? { cause: 'quoted' as const, memory: inheritedFrom }
    : { cause, ...(other && { memory: other }) }
  return { standing, reason: { ...why, ...(actor && { actor }) } }
}

function flagged(
  { standing, reason }: Status,
  flags: Pick<Reason, 'suspect' | 'withheld'>,
): Status {
  return { standing, reason: reason && { ...reason, ...flags } }
}
