import { DAY, HOUR, type Instant } from './time.ts'

// A tenant has two notions of now. Its known time stamps commits, and never runs backwards. Its
// clock dates memories and decides what has expired. The two are equal, unless a clock that was
// ahead has stamped a commit and was then set back: known time then waits for the clock.

/** A clock that steps back by less than this is waited for, as it is between servers that differ. */
const TOLERANCE = HOUR

/** A clock that has gone on for this long from where it leapt to is taken to be right. */
const CONFIRMED_AFTER = 12 * HOUR

/** No store is older, so a clock that shows an earlier time has been reset. */
const FIRST_STORE = Date.parse('2026-01-01')

/** After a smaller setback, `knownAt` stays known time: that keeps every past as it was read. */
const FAR = 7 * DAY

/** Two servers whose clocks stay apart would add a setback with every other commit. */
const MOST_SETBACKS = 16

/** A step between two commits. The store was idle, or the clock went wrong. */
interface Leap {
  /** Absent if the time before the leap is not known, as before a tenant's first commit. */
  from?: Instant | undefined
  to: Instant
}

/** The clock was found to have been ahead. */
export interface Setback {
  /** What the clock showed once it was right again. */
  foundAt: Instant
  /** The known time of the last commit before that. */
  until: Instant
  /** What the wrong clock dated counts from here. */
  countsFrom: Instant
  /** The last that the clock has shown on its way back up to `until`. */
  reached: Instant
  /** It had been so far ahead that a `knownAt` from then on is read as a time of the clock. */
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

/** For a tenant of which only the time of its last commit is known, if it has one. */
export function timekeepingFrom(lastCommitAt: Instant): Timekeeping {
  return { reading: lastCommitAt, leaps: [{ to: lastCommitAt }], setbacks: [] }
}

/** Whether known time is still waiting for the clock, after a setback. */
export function isAhead({ reading, setbacks }: Timekeeping): boolean {
  return setbacks.some(({ until }) => reading <= until)
}

/** The time before which the clock does not go, but for a setback. */
export function lastReading({ lastCommitAt, timekeeping }: TenantTime): Instant {
  return isAhead(timekeeping) ? timekeeping.reading : lastCommitAt
}

/**
 * The tenant's time once the clock shows `clock`. A clock that is behind the last commit is believed
 * only if it has come back into a leap: any other is itself the one that is wrong.
 */
export function advance(before: TenantTime, clock: Instant): TenantTime {
  const { lastCommitAt } = before
  const { leaps, setbacks } = before.timekeeping
  const last = lastReading(before)
  const undone = leaps.find((leap) => isBackIn(leap, clock))
  if (undone) {
    const lastSure = undone.from ?? clock - TOLERANCE
    const foundAt = Math.max(clock, lastSure)
    // It may be this clock that is wrong, so no date moves much further than the clocks differ.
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

/** A clock that is just short of where a leap began counts too: within a tenth of that leap. */
function isBackIn({ from, to }: Leap, clock: Instant): boolean {
  const earliest = from === undefined ? FIRST_STORE : from - (to - from) / 10
  return earliest <= clock && clock < to - TOLERANCE
}

/**
 * Whether known time was ahead when the clock showed `time`. A clock that was set back and soon
 * leapt forward again may have been the wrong one, and speaks only for the times that it showed.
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

/** Whether a clock shows a time that the tenant, whose own is `reading`, has left well behind. */
export function isBehindTenant(clock: Instant, reading: Instant): boolean {
  return clock < reading - TOLERANCE
}

/** Once the clock has run on for as long as it leapt, no right clock can land inside the leap. */
function isInDoubt({ to, from = to }: Leap, reading: Instant): boolean {
  return reading - to < Math.max(to - from, DAY)
}

/** The latest time that does not rest on a leap which the clock has only just made. */
export function confirmedTime({ reading, leaps }: Timekeeping): Instant {
  const fresh = leaps.find(({ from, to }) => from !== undefined && reading - to < CONFIRMED_AFTER)
  return fresh?.from ?? reading
}

/** When something begins that was recorded at `recordedAt`, unless a wrong clock gave that date. */
export function trueStart(
  setbacks: readonly Setback[],
  { validFrom, recordedAt }: { validFrom: Instant; recordedAt: Instant },
): Instant {
  const wrong = setbacks.find(
    ({ foundAt, until }) => foundAt < validFrom && validFrom <= recordedAt && recordedAt <= until,
  )
  return wrong?.countsFrom ?? validFrom
}
