import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { ALICE, calendarStore, day, says } from '../support/calendar.ts'
import { failure, openStore, texts } from '../support/store.ts'

const NEXT_YEAR = '2027-10-10T00:00:00.000Z'
const CHATS = { days: 90, action: 'erase', memories: { kinds: ['turn'] } }

/** A store in use, of which one write was made on 10 October with a clock that was a year ahead. */
async function afterAccident(input = says('Rome')) {
  const opened = await calendarStore()
  const { alice, bot, clock, on } = opened
  await alice.remember(says('York'))
  on('10-09')
  const waiting = await bot.remember({ text: 'Likes olives', propose: true })
  clock.set(NEXT_YEAR)
  const ahead = await alice.remember(typeof input === 'function' ? await input(opened) : input)
  on('10-11')
  return { ...opened, waiting, ahead }
}

describe('once a clock that was ahead is right again', () => {
  it('what it dated holds, until a later claim follows it, and then for good', async () => {
    const { alice, bot, on, clock } = await afterAccident()
    expect(texts(await bot.recall('city'))).toEqual(['The city is Rome'])
    expect((await alice.fact('city')).value).toBe('Rome')
    await alice.remember({ ...says('Hull'), validFrom: day('10-10') })
    expect((await alice.fact('city')).value).toBe('Hull')
    const { id } = await on('10-12').remember(says('Leeds'))
    expect(await alice.get(id)).toMatchObject({ observedAt: day('10-12'), validFrom: day('10-12') })
    await on('10-14').remember({ ...says('Bath'), validFrom: day('10-13') })
    for (const time of [day('10-15'), '2028-01-01']) {
      clock.set(time)
      expect(texts(await bot.recall('city'))).toEqual(['The city is Bath'])
    }
  })

  it('what it replaced stays replaced', async () => {
    const { bot } = await afterAccident(async ({ alice }) => {
      const [york] = (await alice.list({ actor: 'alice' })).items
      return { text: 'The city is no longer known', replaces: york.id }
    })
    expect(texts(await bot.recall('city'))).toEqual(['The city is no longer known'])
  })

  it('questions, holds, tokens and memories expire by it', async () => {
    const { alice, bot, owner, on, clock, waiting } = await afterAccident()
    const queue = async () => (await alice.review.list()).items.map(({ id }) => id)
    const later = await bot.remember({ text: 'Likes figs', propose: true })
    expect(await queue()).toEqual([later.id, waiting.id])
    const offer = await alice.remember({ text: 'The offer is open', validUntil: day('10-20') })
    await alice.remember({ text: 'The sale is on', validFrom: day('10-20') })
    await alice.holds.place('case', { ids: [offer.id], expiresAt: day('10-20') })
    const token = await owner().tokens.create({
      actor: 'app',
      role: 'agent',
      expiresAt: day('10-20'),
    })
    expect(token.createdAt).toBe(day('10-11'))
    await failure(alice.forget({ ids: [offer.id] }), 'FORBIDDEN')
    expect(texts(await bot.recall('offer sale'))).toEqual(['The offer is open'])
    on('10-21')
    expect(texts(await bot.recall('offer sale'))).toEqual(['The sale is on'])
    expect((await alice.forget({ ids: [offer.id] })).erased).toBe(1)
    clock.set('2027-01-08')
    expect(await queue()).toEqual([later.id])
  })

  it('retention counts by it', async () => {
    const { alice, on, clock } = await afterAccident()
    await alice.retention.add('chats', CHATS)
    await alice.capture(['First'], { thread: 'one' })
    await on('11-11').capture(['Second'], { thread: 'two' })
    const left = async (time) => {
      clock.set(time)
      await alice.retention.run()
      return texts(await alice.list({ kinds: ['turn'] }))
    }
    expect(await left('2027-01-08')).toEqual(['Second', 'First'])
    expect(await left('2027-01-10')).toEqual(['Second'])
    expect(await left('2027-02-10')).toEqual([])
  })

  it('commits stay in order, and a past can be asked for by it and does not change', async () => {
    const { alice, on, ahead } = await afterAccident()
    const knownOn = async (knownAt) => (await alice.fact('city', { knownAt })).value
    await on('10-12').remember(says('Hull'))
    await on('10-14').remember(says('Leeds'))
    on('10-15')
    const stamps = (await alice.list()).items.map(({ recordedAt }) => recordedAt).reverse()
    expect(stamps).toEqual(stamps.toSorted())
    expect(await knownOn(day('10-05'))).toBe('York')
    expect(await knownOn(day('10-13'))).toBe('Hull')
    expect(await knownOn(day('10-15'))).toBe('Leeds')
    expect(await knownOn(stamps.at(-2))).toBe('Hull')
    expect((await alice.get(ahead.id)).recordedAt).toBe(NEXT_YEAR)
    expect((await alice.actors.undo('alice', { since: day('10-13'), dryRun: true })).voided).toBe(1)
    expect((await alice.audit.verify({ deep: true })).ok).toBe(true)
  })

  it('the doctor names what was recorded in the future, and fails for a week', async () => {
    const { alice, on, ahead } = await afterAccident()
    const check = async () => (await alice.doctor()).checks.find(({ name }) => name === 'clock')
    expect(await check()).toMatchObject({ ok: false, detail: expect.stringContaining(ahead.id) })
    await alice.remember('All is well')
    on('10-19')
    expect(await check()).toMatchObject({ ok: true, detail: expect.stringContaining(ahead.id) })
  })
})

it('does not believe a clock that falls behind all that is known, and the doctor says so', async () => {
  const { alice, on, clock } = await calendarStore()
  await alice.remember(says('York'))
  await on('10-09').remember(says('Hull'))
  clock.set('1970-01-01')
  const { id } = await alice.remember(says('Leeds'))
  expect(await alice.get(id)).toMatchObject({ observedAt: day('10-09'), standing: 'current' })
  expect((await alice.doctor()).ok).toBe(false)
  expect((await on('10-10').doctor()).ok).toBe(true)
})

it('changes no fact for one write by a clock that is two hours behind, after idle days', async () => {
  const { alice, on, clock } = await calendarStore()
  await alice.remember('First')
  await on('10-02').remember('Before the weekend')
  await on('10-05').remember({ ...says('York'), validFrom: day('10-03') })
  await alice.remember(says('Hull'))
  clock.set('2026-10-04T22:00:00Z')
  await alice.remember('By the slow clock')
  expect((await on('10-06').fact('city')).value).toBe('Hull')
})

describe('upkeep', () => {
  async function withTurns(options) {
    vi.useFakeTimers({ toFake: ['Date'], now: new Date(day('10-01')) })
    onTestFinished(() => vi.useRealTimers())
    const memory = (await openStore(options)).owner(ALICE)
    await memory.retention.add('chats', CHATS)
    const { ids } = await memory.capture(['Kept for the case', 'Said today'], { thread: 't' })
    await memory.holds.place('case', { ids: [ids[0]], expiresAt: '2027-06-01' })
    await memory.remember({ text: 'Minor', kind: 'progress' })
    vi.setSystemTime(NEXT_YEAR)
    return memory
  }
  const done = ({ retention, decay }) => [retention.erased, decay.archived]

  it("that is unattended acts on a leap of the machine's clock only once that has lasted", async () => {
    const memory = await withTurns()
    await memory.remember('A write')
    for (const time of [NEXT_YEAR, '2027-10-10T00:30:00Z']) {
      vi.setSystemTime(time)
      expect(done(await memory.upkeep({ unattended: true }))).toEqual([0, 0])
    }
    vi.setSystemTime('2027-10-11T01:00:00Z')
    expect(done(await memory.upkeep({ unattended: true }))).toEqual([2, 1])
  })

  it("believes an owner's own run", async () => {
    expect(done(await (await withTurns()).upkeep())).toEqual([2, 1])
  })

  it("believes a host's own clock", async () => {
    const memory = await withTurns({ clock: () => new Date() })
    expect(done(await memory.upkeep({ unattended: true }))).toEqual([2, 1])
  })
})

it.each([
  ['a little', '2026-09-30T23:59:00Z'],
  ['far', '2026-02-01'],
])('erases nothing by a leap when the clock comes back %s short of its start', async (_, time) => {
  const { alice, clock } = await calendarStore()
  await alice.retention.add('chats', CHATS)
  await alice.capture(['Said today'], { thread: 't' })
  clock.set(NEXT_YEAR)
  await alice.remember('Written in the future')
  clock.set(time)
  expect((await alice.retention.run()).erased).toBe(0)
  expect((await alice.upkeep()).retention.erased).toBe(0)
})
