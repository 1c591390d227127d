import { DAY, type Instant } from '../time.ts'
import type { Importance, Kind, Memory } from './memory.ts'

export const TEMPERATURES = ['active', 'warm', 'cold'] as const
export type Temperature = (typeof TEMPERATURES)[number]

/** For how many days a memory of default importance is active. The numbers are chosen, not measured. */
const ACTIVE_DAYS: Record<Kind, number> = {
  progress: 14,
  turn: 30,
  event: 30,
  goal: 90,
  note: 90,
  opinion: 90,
  document: 180,
  gotcha: 180,
  pattern: 180,
  procedure: 180,
  workflow: 180,
  architecture: 365,
  constraint: 365,
  decision: 365,
  preference: 365,
}

const STRETCH: Record<Importance, number> = { 1: 0.25, 2: 0.5, 3: 1, 4: 3, 5: Infinity }

/** In multiples of the active period. */
const AGES = { warm: 1, cold: 3, spent: 6 }

type Aging = Pick<Memory, 'kind' | 'importance' | 'observedAt'>

/** A memory's age in multiples of its active period. Being recalled does not reset it. */
export function ageOf({ kind, importance, observedAt }: Aging, now: Instant): number {
  return Math.max(now - observedAt, 0) / (ACTIVE_DAYS[kind] * STRETCH[importance] * DAY)
}

export function temperatureOf(memory: Aging, now: Instant): Temperature {
  const age = ageOf(memory, now)
  return age < AGES.warm ? 'active' : age < AGES.cold ? 'warm' : 'cold'
}

/** Whether a memory may decay: it has long been cold, and is unimportant or a progress note. Preferences never decay. */
export function isWeak(memory: Aging, now: Instant): boolean {
  const { kind, importance } = memory
  const isMinor = importance <= (kind === 'progress' ? 3 : 2) && kind !== 'preference'
  return isMinor && ageOf(memory, now) >= AGES.spent
}
