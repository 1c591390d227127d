import type { Instant, Moment } from '../../model/time.ts'
import {
  advance,
  isAhead,
  lastReading,
  wasAheadAt,
  wasFarAheadAt,
} from '../../model/timekeeping.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { TenantState } from '../../storage/memory/tenants.ts'

/** The times that a query asks about. Each defaults to now. */
export interface Times {
  validAt?: Instant | undefined
  knownAt?: Instant | undefined
}

/** Advances the tenant's time to `clock`, and returns the present moment. Only a write persists the change. */
export function tick(state: TenantState, clock: Instant): Moment {
  Object.assign(state, advance(state, clock))
  const { reading } = state.timekeeping
  return { validAt: reading, knownAt: state.lastCommitAt, clock: reading }
}

/**
 * Returns the moment of a commit. While known time is ahead of the clock, each commit advances it by a millisecond
 * and records the clock reading, so that the past can still be queried by clock time.
 */
export function stamp({ state, clockReadings }: Tables, clock: Instant): Moment {
  const wasAhead = isAhead(state.timekeeping)
  const present = tick(state, clock)
  if (!isAhead(state.timekeeping)) return present
  if (wasAhead) state.lastCommitAt++
  clockReadings.insert(state.lastCommitAt, present.clock)
  return { ...present, knownAt: state.lastCommitAt }
}

/** Advances known time to that of a replayed change, so that the change takes effect immediately. */
export function catchUpTime(state: TenantState, logged: Instant): void {
  if (logged > state.lastCommitAt) tick(state, logged)
}

/** Converts a clock time to the known time at that instant. A future time is returned unchanged. */
export async function knownTimeAt(
  { state: { timekeeping }, clockReadings }: Tables,
  time: Instant,
): Promise<Instant> {
  if (!wasAheadAt(timekeeping, time) || time > timekeeping.reading) return time
  return Math.max(time, (await clockReadings.lastBy(time)) ?? time)
}

/**
 * Resolves the times that a query asks about. A `knownAt` in the future means now. Clock setbacks that were detected
 * after `knownAt` are dropped from this read's state, since they were not known then.
 */
export async function momentAsked(
  tables: Tables,
  { validAt, knownAt: asked }: Times,
  present: Moment,
): Promise<Moment> {
  const moment = { ...present, validAt: validAt ?? present.validAt }
  if (asked === undefined) return moment
  const { timekeeping } = tables.state
  const time = wasFarAheadAt(timekeeping, asked) ? await knownTimeAt(tables, asked) : asked
  const knownAt = Math.min(time, present.knownAt)
  const setbacks = timekeeping.setbacks.filter(({ until }) => until <= knownAt)
  tables.state.timekeeping = { ...timekeeping, setbacks }
  const isBeforeSetback = setbacks.length < timekeeping.setbacks.length
  return { ...moment, knownAt, clock: isBeforeSetback ? asked : Math.min(asked, present.clock) }
}

/** Whether a commit could still be made at or before `time`, which the clock has reached. */
export function isPastOpen(state: TenantState, time: Instant, clock: Instant): boolean {
  const { timekeeping } = advance(state, clock)
  if (time < lastReading(state) || time > timekeeping.reading) return false
  return state.lastCommitAt <= time || wasFarAheadAt(timekeeping, time)
}

/** Ensures that every later commit is stamped after `time`, provided that the clock has passed it. */
export function closePast(state: TenantState, time: Instant, clock: Instant): void {
  if (lastReading(state) <= time) tick(state, Math.min(time + 1, clock))
}
