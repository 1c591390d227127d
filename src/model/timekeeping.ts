import { DAY, HOUR, type Instant } from './time.ts'

// A tenant has two notions of now. Known time stamps commits, and never runs backwards. The clock dates memories and
// decides what has expired. The two are equal unless a clock that was ahead stamped a commit and was then set back.
// Known time then stands still until the clock catches up.
//
// An idle store and a wrong clock both look like a forward jump. So the tenant records each jump (a leap), and trusts a
// clock that later falls back inside a leap (a setback). No row is rewritten: reads correct the dates with `trueStart`.

/** A smaller step in either direction is treated as normal clock skew between servers. */
const TOLERANCE = HOUR

/** A clock that has run this long since a leap is assumed to be right. */
const CONFIRMED_AFTER = 12 * HOUR

/** No store is older, so a clock that shows an earlier time has been reset. */
const FIRST_STORE = Date.parse('2026-01-01')

/** After a smaller setback, `knownAt` is still read as known time, so that queries about the past keep their answers. */
const FAR = 7 * DAY

/** Caps the list: two servers whose clocks keep differing would add a setback with every other commit. */
const MOST_SETBACKS = 16

/** A forward jump of the clock between two commits. Either the store was idle, or the clock was wrong. */
interface Leap {
  /** Absent if the time before the leap is not known, as before a tenant's first commit. */
  from?: Instant | undefined
  to: Instant
}

/** The clock was found to have been ahead. */
export interface Setback {
  /** What the clock showed once it was right again. */
  foundAt: Instant
  /** The known time of the last commit before the clock was corrected. */
  until: Instant
  /** The corrected start time for memories that the wrong clock dated. */
  countsFrom: Instant
  /** The latest reading of the clock while it catches up with `until`. */
  reached: Instant
  /** The clock was so far ahead that a later `knownAt` is interpreted as clock time, not as known time. */
  isFar: boolean
}

/** What a tenant remembers of its clock. */
export interface Timekeeping {
  /** The clock at the last commit. */
  reading: Instant
  /** The leaps that a setback could still undo, oldest first. */
  leaps: Leap[]
  setbacks: Setback[]
}

export interface TenantTime {
  lastCommitAt: Instant
  timekeeping: Timekeeping
}

/** The initial state for a tenant of which only the time of the last commit, if any, is known. */
export function timekeepingFrom(lastCommitAt: Instant): Timekeeping {
  return { reading: lastCommitAt, leaps: [{ to: lastCommitAt }], setbacks: [] }
}

/** Whether known time is still waiting for the clock, after a setback. */
export function isAhead({ reading, setbacks }: Timekeeping): boolean {
  return setbacks.some(({ until }) => reading <= until)
}

/** The lower bound for the tenant's clock. Only a setback moves the clock below it. */
export function lastReading({ lastCommitAt, timekeeping }: TenantTime): Instant {
  return isAhead(timekeeping) ? timekeeping.reading : lastCommitAt
}

/**
 * The tenant's time after the system clock shows `clock`. A reading before the last commit is trusted only if it falls
 * inside a recorded leap. Any other such reading is assumed to be wrong.
 */
export function advance(before: TenantTime, clock: Instant): TenantTime {
  const { lastCommitAt } = before
  const { leaps, setbacks } = before.timekeeping
  const last = lastReading(before)
  const undone = leaps.find((leap) => isBackIn(leap, clock))
  if (undone) {
    const lastSure = undone.from ?? clock - TOLERANCE
    const foundAt = Math.max(clock, lastSure)
    // The new reading may be the wrong one, so no date moves much further than the gap between the two clocks.
    const countsFrom = Math.max(lastSure, foundAt - (lastCommitAt - foundAt))
    const isFar = undone.to - foundAt > FAR
    const setback = { foundAt, until: lastCommitAt, countsFrom, reached: foundAt, isFar }
    return {
      lastCommitAt,
      timekeeping: {
        reading: foundAt,
        leaps: leaps.filter(({ to }) => to <= foundAt),
        setbacks: [...setbacks, setback].slice(-MOST_SETBACKS),
      },
    }
  }
  const reading = Math.max(clock, last)
  const leap = { from: last === Number.MIN_SAFE_INTEGER ? undefined : last, to: reading }
  const all = reading - last > TOLERANCE ? [...leaps, leap] : leaps
  return {
    lastCommitAt: Math.max(lastCommitAt, reading),
    timekeeping: {
      reading,
      leaps: all.filter((one) => isInDoubt(one, reading)),
      setbacks: setbacks.map((one) => (reading <= one.until ? { ...one, reached: reading } : one)),
    },
  }
}

/** Whether the clock is back inside a leap. A reading up to a tenth of the leap's length before its start counts too. */
function isBackIn({ from, to }: Leap, clock: Instant): boolean {
  const earliest = from === undefined ? FIRST_STORE : from - (to - from) / 10
  return earliest <= clock && clock < to - TOLERANCE
}

/**
 * Whether known time was ahead when the clock showed `time`. If the clock was set back and soon leapt forward again,
 * the setback may have been the error, so it covers only the times that the clock actually showed.
 */
export function wasAheadAt({ setbacks }: Timekeeping, time: Instant): boolean {
  return setbacks.some(({ foundAt, reached, until }) => {
    const end = reached - foundAt < CONFIRMED_AFTER ? reached : until
    return foundAt <= time && time <= end
  })
}

export function wasFarAheadAt(timekeeping: Timekeeping, time: Instant): boolean {
  const setbacks = timekeeping.setbacks.filter(({ isFar }) => isFar)
  return wasAheadAt({ ...timekeeping, setbacks }, time)
}

/** Whether the system clock is behind the tenant's clock, `reading`, by more than the tolerance. */
export function isBehindTenant(clock: Instant, reading: Instant): boolean {
  return clock < reading - TOLERANCE
}

/** Once the clock has run on for the length of the leap, a correct clock can no longer fall inside the leap. */
function isInDoubt({ to, from = to }: Leap, reading: Instant): boolean {
  return reading - to < Math.max(to - from, DAY)
}

/** The latest time that does not depend on a recent, unconfirmed leap. */
export function confirmedTime({ reading, leaps }: Timekeeping): Instant {
  const fresh = leaps.find(({ from, to }) => from !== undefined && reading - to < CONFIRMED_AFTER)
  return fresh?.from ?? reading
}

/** Returns `validFrom`, corrected if it came from a clock that was later found to be ahead. */
export function trueStart(
  setbacks: readonly Setback[],
  { validFrom, recordedAt }: { validFrom: Instant; recordedAt: Instant },
): Instant {
  const wrong = setbacks.find(
    ({ foundAt, until }) => foundAt < validFrom && validFrom <= recordedAt && recordedAt <= until,
  )
  return wrong?.countsFrom ?? validFrom
}
