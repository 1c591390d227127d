import { openStore, settableClock } from './store.ts'

export const ALICE = { user: 'alice' }

/** `10-05` is 5 October 2026. */
export const day = (date) => `2026-${date}T00:00:00.000Z`

export const says = (value, claim = {}, key = 'city') => ({
  text: `The ${key} is ${value}`,
  claims: [{ key, value, ...claim }],
})

/** A store whose clock is set by the day, with Alice's own handle and that of her agent. */
export async function calendarStore() {
  const clock = settableClock(day('10-01'))
  const opened = await openStore({ clock })
  const alice = opened.owner(ALICE, 'alice')
  const on = (date) => {
    clock.set(day(date))
    return alice
  }
  return {
    ...opened,
    clock,
    alice,
    bot: opened.agent(ALICE, 'bot'),
    on,
    /** Records an input on the day from which it holds, and returns its id. */
    async from(date, input, memory = alice) {
      on(date)
      return (await memory.remember({ validFrom: day(date), ...input })).id
    },
    /** The value of a key, or else its status. Both clocks default to 1 December. */
    async answer({ v = '12-01', k = '12-01', key = 'city', memory = alice, ...options } = {}) {
      on('12-01')
      const fact = await memory.fact(key, { validAt: day(v), knownAt: day(k), ...options })
      return fact.status === 'known' ? fact.value : fact.status
    },
  }
}

export async function standingOf(memory, id, moment) {
  const { standing, reason } = await memory.get(id, moment)
  return reason ? `${standing}: ${reason.cause}` : standing
}

export const ids = ({ items }) => items.map(({ id }) => id)
