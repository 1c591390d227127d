import type { Instant, Moment } from './time.ts'

/** In order of precedence: a memory has the first that applies. */
export const STANDINGS = [
  'erased',
  'retracted',
  'quarantined',
  'pending',
  'archived',
  'superseded',
  'contested',
  'stale',
  'current',
] as const
export type Standing = (typeof STANDINGS)[number]

interface Lifetime {
  recordedAt: Instant
  validUntil?: Instant
}

export interface StandingChange {
  at: Instant
  standing: Standing
  cause: 'recorded' | 'expired'
}

export function standingAt({ validUntil }: Lifetime, { validAt }: Moment): Standing {
  return validUntil !== undefined && validUntil <= validAt ? 'superseded' : 'current'
}

/** Every change of standing up to `now`, oldest first. */
export function standingHistory(memory: Lifetime, now: Instant): StandingChange[] {
  const { recordedAt, validUntil } = memory
  const first = standingAt(memory, { validAt: recordedAt, knownAt: recordedAt })
  const history: StandingChange[] = [{ at: recordedAt, standing: first, cause: 'recorded' }]
  if (validUntil !== undefined && recordedAt < validUntil && validUntil <= now) {
    history.push({ at: validUntil, standing: 'superseded', cause: 'expired' })
  }
  return history
}
