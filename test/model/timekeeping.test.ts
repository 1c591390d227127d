import { describe, expect, it } from 'vitest'
import { advance, confirmedTime, timekeepingFrom, trueStart } from '../../src/model/timekeeping.ts'

const at = (time) => Date.parse(`${time}Z`)
const [START, NEXT_YEAR] = ['2026-10-01T09:00', '2027-10-01T09:00']

/** A tenant's time after commits at these readings of the clock. */
function after(...readings) {
  const never = Number.MIN_SAFE_INTEGER
  const empty = { lastCommitAt: never, timekeeping: timekeepingFrom(never) }
  return [START, ...readings].map(at).reduce(advance, empty)
}

describe('a clock that steps back', () => {
  it.each([
    ['by under an hour', '2026-10-02T08:30'],
    ['to long before any commit', '1970-01-01T00:00'],
  ])('%s is not believed', (_, reading) => {
    const { timekeeping } = after('2026-10-02T09:00', reading)
    expect(timekeeping).toMatchObject({ reading: at('2026-10-02T09:00'), setbacks: [] })
  })

  it('into a leap is believed, while known time stays where it was', () => {
    const { lastCommitAt, timekeeping } = after(NEXT_YEAR, '2026-10-03T09:00')
    expect([lastCommitAt, timekeeping.reading]).toEqual([at(NEXT_YEAR), at('2026-10-03T09:00')])
  })
})

describe('what a wrong clock dated', () => {
  const startOf = ({ timekeeping }, validFrom, recordedAt = validFrom) =>
    trueStart(timekeeping.setbacks, { validFrom: at(validFrom), recordedAt: at(recordedAt) })

  it('counts from the last commit before the leap', () => {
    expect(startOf(after(NEXT_YEAR, '2026-10-03T09:00'), NEXT_YEAR)).toBe(at(START))
  })

  it('moves back by at most twice the error', () => {
    const time = after('2026-10-05T09:00', '2026-10-05T07:00')
    expect(startOf(time, '2026-10-05T09:00')).toBe(at('2026-10-05T05:00'))
  })

  it.each(['2026-09-01T00:00', '2028-01-01T00:00'])('keeps a given start, such as %s', (given) => {
    expect(startOf(after(NEXT_YEAR, '2026-10-03T09:00'), given, NEXT_YEAR)).toBe(at(given))
  })
})

it('confirms a leap only once commits have gone on from it for 12 hours', () => {
  const confirmed = (...readings) => confirmedTime(after(NEXT_YEAR, ...readings).timekeeping)
  expect(confirmed()).toBe(at(START))
  expect(confirmed('2027-10-01T20:30')).toBe(at(START))
  expect(confirmed('2027-10-01T20:30', '2027-10-01T21:00')).toBe(at(NEXT_YEAR))
})
