import { describe, expect, it } from 'vitest'
import { ALICE, calendarStore, says, standingOf } from '../support/calendar.ts'
import { everything, openStore, texts } from '../support/store.ts'

const [SHOP, BLOG] = [{ project: 'shop' }, { project: 'blog' }]
const inSession = (session) => ({ ...ALICE, session })
const PEANUTS = { text: 'Allergic to peanuts', kind: 'constraint', importance: 5, tags: ['health'] }

describe('a replacement', () => {
  it.each(['remember', 'rememberAll', 'rememberEach'])(
    "has the old memory's scope, kind, importance and tags, by %s",
    async (method) => {
      const { agent } = await openStore()
      const { id } = await agent(ALICE).remember(PEANUTS)
      const input = { text: 'Allergic to peanuts and sesame', replaces: id }
      await agent(inSession('s1'))[method](method === 'remember' ? input : [input])
      expect((await agent(inSession('s2')).recall('allergic')).items).toMatchObject([
        { ...PEANUTS, text: input.text, scope: ALICE },
      ])
    },
  )

  it('has others if it is given them, and is the same write when it is retried', async () => {
    const { agent } = await openStore()
    const { id } = await agent(ALICE).remember(PEANUTS)
    const others = { kind: 'note', importance: 3, tags: [] }
    const input = { text: 'No allergies', replaces: id, idempotencyKey: 'once', ...others }
    const first = await agent(ALICE).remember(input)
    expect(await agent(ALICE).get(first.id)).toMatchObject(others)
    expect(await agent(ALICE).remember(input)).toEqual(first)
  })

  it('stays with its user when an owner of the whole tenant makes it', async () => {
    const { owner, agent } = await openStore()
    const { id } = await owner(ALICE).remember(says('York'))
    await owner().remember({ ...says('Hull'), replaces: id })
    expect(texts(await agent({ user: 'bob' }).recall('city'))).toEqual([])
    expect((await agent(ALICE).fact('city')).value).toBe('Hull')
  })
})

describe('erasing a session that replaced a wider memory', () => {
  async function replacedIn(...sessions) {
    const { owner, agent } = await openStore()
    let { id } = await agent(ALICE).remember(PEANUTS)
    for (const [at, session] of sessions.entries()) {
      const input = { text: `Allergic to ${at + 2} things`, replaces: id }
      id = (await agent(inSession(session)).remember(input)).id
    }
    await owner().forget({ scope: inSession('s1') })
    return (await agent(inSession('s3')).recall('allergic')).items
  }

  it.each([[['s1']], [['s1', 's1']]])('gives that back, as stale (%s)', async (sessions) => {
    expect(await replacedIn(...sessions)).toMatchObject([
      { text: PEANUTS.text, standing: 'stale', reason: { cause: 'replacement_erased' } },
    ])
  })

  it('does not, if a later successor stays', async () => {
    expect(await replacedIn('s1', 's2')).toMatchObject([{ text: 'Allergic to 3 things' }])
  })
})

describe('a narrower memory ends a wider one only for those who see it', () => {
  const [WIDE, NARROW] = ['The request timeout is 30 seconds', 'The request timeout is 60 seconds']
  const WAYS = {
    'a replacement that is given a scope': (memory, id) =>
      memory.remember({ text: NARROW, replaces: id, across: [] }),
    async 'a relation'(memory, id) {
      const newer = await memory.remember(NARROW)
      await memory.relate(newer.id, 'supersedes', id)
      return newer
    },
    'an accepted conflict': async (memory) =>
      memory.review.accept((await memory.remember(NARROW)).id),
    async 'a replacement that is moved'(memory, id, admin) {
      return admin.move((await memory.remember({ text: NARROW, replaces: id })).id, SHOP)
    },
  }

  it.each(Object.keys(WAYS))('by %s', async (way) => {
    const { owner, agent } = await openStore()
    const { id } = await owner().remember(WIDE)
    const newer = await WAYS[way](owner(SHOP), id, owner())
    const told = async (memory) => texts(await memory.recall('request timeout'))
    expect([await told(agent(SHOP)), await told(agent(BLOG))]).toEqual([[NARROW], [WIDE]])

    const copy = await openStore()
    await copy.owner().import(await everything(({ cursor }) => owner().export({ cursor })))
    expect([await told(copy.agent(SHOP)), await told(copy.agent(BLOG))]).toEqual([[NARROW], [WIDE]])

    await owner().forget({ ids: [newer.id] })
    expect(await told(agent(BLOG))).toEqual([WIDE])
  })

  it("and so does a user's note that they accept over the tenant's, with its fact", async () => {
    const { owner, agent } = await openStore()
    await owner().remember({ text: WIDE, claims: [{ key: 'timeout', value: 30 }] })
    await owner(ALICE).review.accept((await owner(ALICE).remember(NARROW)).id)
    const factOf = (user) => agent({ user }).fact('timeout', { subject: 'tenant' })
    expect([(await factOf('alice')).status, (await factOf('bob')).value]).toEqual(['unknown', 30])
  })
})

describe("an agent's correction that the user accepts", () => {
  it('takes the place of the mistake, and does not bring back the value before that', async () => {
    const { alice, bot, on, answer } = await calendarStore()
    const york = await alice.remember(says('York'))
    const typo = await on('10-05').remember(says('Hul'))
    on('10-06')
    const hull = await bot.correct(typo.id, says('Hull'))
    await on('10-07').review.accept(hull.id)
    expect(await alice.fact('city')).toMatchObject({ value: 'Hull', origin: 'agent' })
    expect(texts(await bot.recall('city'))).toEqual(['The city is Hull'])
    expect(await standingOf(alice, york.id)).toBe('superseded: followed')
    expect([await answer({ v: '10-03' }), await answer({ k: '10-06' })]).toEqual(['York', 'Hul'])

    await bot.correct(hull.id, says('Kingston upon Hull'))
    expect(await answer()).toBe('Kingston upon Hull')
    await alice.actors.undo('bot')
    expect(await answer()).toBe('Hul')
  })

  it('does so also if all is said at one instant', async () => {
    const { alice, bot } = await calendarStore()
    await alice.remember(says('York'))
    const typo = await alice.remember(says('Hul'))
    await alice.review.accept((await bot.correct(typo.id, says('Hull'))).id)
    expect((await alice.fact('city')).value).toBe('Hull')
    await alice.remember(says('Leeds'))
    expect((await alice.fact('city')).value).toBe('Leeds')
  })
})
