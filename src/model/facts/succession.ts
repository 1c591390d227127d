import { groupBy, unique } from '../collections.ts'
import type { Origin } from '../origin.ts'
import type { Instant, Moment } from '../time.ts'
import { type Claim, lastOf, precedes } from './claim.ts'
import { holdsEverywhere, UNCONDITIONAL } from './condition.ts'
import { definitionAt, originsInOrder } from './definition.ts'
import { type Entry, entriesAt, type KeyRecord } from './entries.ts'
import { frontOf, timelinesOf } from './timeline.ts'

/** The latest claims of one origin in one timeline. They tie with each other. */
interface Front {
  last: Entry
  standing: Entry[]
}

/**
 * Which claims on a key have given way to others, for the standing of their memories. Build it from
 * the record that a claim's own scope sees. It takes one pass, however many claims are asked about.
 */
export class Succession {
  readonly #validAt: Instant
  readonly #origins: readonly Origin[]
  readonly #many: boolean
  readonly #fronts: ReadonlyMap<string, Front[]>
  readonly #standing: ReadonlySet<number>

  constructor(record: KeyRecord, { validAt, knownAt }: Moment) {
    const definition = definitionAt(record.definitions, knownAt)
    this.#validAt = validAt
    this.#origins = originsInOrder(definition)
    this.#many = definition?.many ?? false
    // An override only interrupts the claims under it, so they keep a front of their own.
    const lines = groupBy(
      entriesAt(record, { knownAt, includePrivate: true }),
      ({ claim }) => `${claim.op === 'override'}${this.#placeOf(claim)}`,
    )
    const fronts = [...lines.values()].flatMap(timelinesOf).flatMap((timeline): Front[] => {
      const front = frontOf(timeline, validAt)
      const standing = front.filter(({ value, until }) => value !== undefined && validAt < until)
      const last = lastOf([...standing, ...front])
      return last ? [{ last, standing }] : []
    })
    this.#fronts = groupBy(fronts, ({ last }) => this.#placeOf(last.claim))
    this.#standing = new Set(fronts.flatMap(({ standing }) => standing.map((e) => e.claim.seq)))
  }

  /** A later claim that has taken this one's place, for everyone who sees this one. */
  followerOf(claim: Claim): Claim | undefined {
    const isInterruption = claim.op === 'override' && this.#validAt < (claim.validUntil ?? 0)
    return this.#over(claim).find(({ last }) => {
      if (!precedes(claim, last)) return false
      if (last.claim.op === 'override') return claim.op === 'override'
      return !isInterruption || last.claim.origin !== claim.origin
    })?.last.claim
  }

  /** A claim with another value, that neither follows this one nor gives way to it. */
  rivalOf(claim: Claim): Claim | undefined {
    if (!this.#standing.has(claim.seq)) return undefined
    const own = this.#over(claim).find(
      ({ last }) =>
        last.claim.origin === claim.origin && last.claim.op === claim.op && !precedes(claim, last),
    )
    return own?.standing.find(
      (other) => other.value !== claim.value && (claim.private || !other.claim.private),
    )?.claim
  }

  /** Whether making the same claim again, from now on, could change the fact. */
  isOutdated(claim: Claim): boolean {
    const hasRunOutSince = ({ last }: Front): boolean =>
      last.claim.origin !== claim.origin &&
      claim.validFrom < last.until &&
      last.until <= this.#validAt
    return this.followerOf(claim) !== undefined || this.#over(claim).some(hasRunOutSince)
  }

  /** The fronts that can beat a claim wherever it applies: its own line's, and stronger ones. */
  #over(claim: Claim): Front[] {
    const rank = this.#origins.indexOf(claim.origin)
    const places = [claim.conditions, UNCONDITIONAL].flatMap((conditions) =>
      [claim.value, undefined].map((value) => this.#placeOf({ conditions, value })),
    )
    return unique(places)
      .flatMap((place) => this.#fronts.get(place) ?? [])
      .filter(({ last: { claim: other } }) =>
        other.origin === claim.origin
          ? other.topic === claim.topic && other.conditions === claim.conditions
          : this.#origins.indexOf(other.origin) < rank,
      )
  }

  #placeOf({ conditions, value }: Pick<Claim, 'conditions' | 'value'>): string {
    const where = holdsEverywhere(conditions) ? UNCONDITIONAL : conditions
    return this.#many && value !== undefined ? `${where}\n${value}` : where
  }
}
