import { groupBy, unique } from '../collections.ts'
import type { Origin } from '../origin.ts'
import type { Instant, Moment } from '../time.ts'
import { type Claim, lastOf, type Point, precedes } from './claim.ts'
import { holdsEverywhere, UNCONDITIONAL } from './condition.ts'
import { definitionAt, originsInOrder } from './definition.ts'
import { type ClaimEntry, entriesAt, type KeyRecord } from './entries.ts'
import { frontOf, readFront, type TimelineReading, timelinesOf } from './timeline.ts'

/** The latest claims of one origin in one timeline. They tie with each other. */
interface Front extends TimelineReading {
  last: ClaimEntry
}

/**
 * Works out which claims on a key have been superseded, for the standing of their memories. Build it from the record
 * that a claim's own scope sees. It takes one pass, however many claims are queried.
 */
export class Succession {
  readonly #validAt: Instant
  readonly #origins: readonly Origin[]
  readonly #many: boolean
  /** By condition and member. */
  readonly #fronts: ReadonlyMap<string, Front[]>
  readonly #standing: ReadonlySet<number>
  readonly #lastClosings: readonly (Point | undefined)[]

  constructor(record: KeyRecord, { validAt, knownAt }: Moment) {
    const definition = definitionAt(record.definitions, knownAt)
    this.#validAt = validAt
    this.#origins = originsInOrder(definition)
    this.#many = definition?.many ?? false
    // An override only interrupts the other claims, so overrides are grouped separately.
    const lines = groupBy(
      entriesAt(record, { knownAt, includePrivate: true }),
      ({ claim }) => `${claim.op === 'override'}${this.#placeOf(claim)}`,
    )
    const fronts = [...lines.values()].flatMap(timelinesOf).flatMap((timeline): Front[] => {
      const front = frontOf(timeline, validAt)
      const reading = readFront(front, validAt)
      const last = lastOf([...reading.standing, ...front])
      return last ? [{ ...reading, last }] : []
    })
    this.#fronts = groupBy(fronts, ({ last }) => this.#placeOf(last.claim))
    this.#standing = new Set(fronts.flatMap(({ standing }) => standing.map((e) => e.claim.seq)))
    this.#lastClosings = this.#origins.map((origin) =>
      lastOf(
        fronts.flatMap(({ last, closings }) => (last.claim.origin === origin ? closings : [])),
      ),
    )
  }

  /** A later claim that has superseded `claim` for all of its readers. */
  followerOf(claim: Claim): Claim | undefined {
    const fronts = [...this.#ownFronts(claim), ...this.#strongerFronts(claim)]
    return fronts.map(({ last }) => last.claim).find((later) => this.#takesOver(later, claim))
  }

  /** A claim with a different value that ties with `claim`: neither supersedes the other. */
  rivalOf(claim: Claim): Claim | undefined {
    if (!this.#standing.has(claim.seq)) return undefined
    const own = this.#ownFronts(claim).find(({ last }) => last.claim.op === claim.op)
    return own?.standing.find(
      (other) => other.value !== claim.value && (claim.private || !other.claim.private),
    )?.claim
  }

  /** Whether making the same claim again, from now on, could change the fact. */
  isOutdated(claim: Claim): boolean {
    const stronger = this.#lastClosings.slice(0, this.#rankOf(claim))
    const isShutOut = stronger.some((closing) => closing && precedes(claim, closing))
    return isShutOut || this.followerOf(claim) !== undefined
  }

  #takesOver(later: Claim, claim: Claim): boolean {
    if (!precedes(claim, later)) return false
    if (claim.op !== 'override') return later.op !== 'override'
    const isOver = (claim.validUntil ?? Infinity) <= this.#validAt
    return later.op === 'override' || later.origin !== claim.origin || isOver
  }

  #ownFronts(claim: Claim): Front[] {
    return this.#frontsIn([claim.conditions], claim).filter(
      ({ last: { claim: other } }) =>
        other.origin === claim.origin &&
        other.topic === claim.topic &&
        other.conditions === claim.conditions,
    )
  }

  /** The fronts of stronger origins that apply wherever the claim does. */
  #strongerFronts(claim: Claim): Front[] {
    return this.#frontsIn([claim.conditions, UNCONDITIONAL], claim).filter(
      ({ last }) => this.#rankOf(last.claim) < this.#rankOf(claim),
    )
  }

  /** The fronts with these conditions, for the claim's member or for all members. */
  #frontsIn(where: readonly string[], { value: member }: Claim): Front[] {
    const places = where.flatMap((conditions) =>
      [member, undefined].map((value) => this.#placeOf({ conditions, value })),
    )
    return unique(places).flatMap((place) => this.#fronts.get(place) ?? [])
  }

  #placeOf({ conditions, value }: Pick<Claim, 'conditions' | 'value'>): string {
    const where = holdsEverywhere(conditions) ? UNCONDITIONAL : conditions
    return this.#many && value !== undefined ? `${where}\n${value}` : where
  }

  #rankOf({ origin }: Claim): number {
    return this.#origins.indexOf(origin)
  }
}
