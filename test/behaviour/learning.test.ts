import { describe, expect, it } from 'vitest'
import { failure, openStore, rowsIn, texts } from '../support/store.ts'

const ALICE = { user: 'alice' }
const KINDS = ['gotcha', 'decision', 'pattern', 'note']

/** For each topic, a memory of each kind. They match alike, so the newest, a note, comes first. */
async function storeOfTopics(topics = 12) {
  const opened = await openStore()
  await opened
    .owner()
    .rememberAll(
      Array.from({ length: topics }).flatMap((_, topic) =>
        KINDS.map((kind, at) => ({ kind, text: `topic${'x'.repeat(topic)} ${topic * 10 + at}` })),
      ),
    )
  let asked = 0
  const ask = (memory, options) => memory.recall(`topic${'x'.repeat(asked++ % topics)}`, options)
  return {
    ...opened,
    ask,
    first: async (memory) => (await ask(memory)).items[0].kind,
    /** Each round is one signal. */
    async teach(memory, rounds, choose) {
      let result: object | undefined
      for (let round = 0; round < rounds; round++) {
        const { id, items } = await ask(memory)
        const useful = items.filter(({ kind }) => kind === choose(round)).map((item) => item.id)
        result = await memory.feedback(id, { useful })
      }
      return result
    },
  }
}

const gotchas = () => 'gotcha'

it("changes nothing below 20 signals, and from then on only that user's order", async () => {
  const { owner, agent, teach, first, ask } = await storeOfTopics()
  const alice = agent(ALICE)
  expect(await teach(alice, 19, gotchas)).toEqual({ signals: 19, stage: 'collecting' })
  expect(await first(alice)).toBe('note')
  expect(await teach(alice, 1, gotchas)).toEqual({ signals: 20, stage: 'boosts' })
  const { items } = await ask(alice, { explain: true })
  expect(items[0].kind).toBe('gotcha')
  expect(items[0].signals.factors.learning).toBeGreaterThan(1)
  expect(items).toHaveLength(4)
  expect(await first(agent({ ...ALICE, project: 'new' }))).toBe('gotcha')
  expect(await first(agent({ user: 'bob' }))).toBe('note')

  const report = await owner(ALICE).learning.get()
  expect(report).toMatchObject({ signals: 20, stage: 'boosts', nextAt: 200 })
  expect(report.tendencies[0]).toMatchObject({ trait: 'kind', value: 'gotcha' })
})

it('learns what is wanted in each project', async () => {
  const { owner, teach, first } = await storeOfTopics()
  const [shop, blog] = ['shop', 'blog'].map((project) => owner({ ...ALICE, project }))
  await teach(shop, 20, gotchas)
  await teach(blog, 20, () => 'decision')
  expect([await first(shop), await first(blog)]).toEqual(['gotcha', 'decision'])
})

it('learns the usual order of work', async () => {
  const { owner, teach, first } = await storeOfTopics(13)
  const next = (round) => KINDS[round % 3]
  await teach(owner(ALICE), 45, next)
  for (const round of [0, 1, 2]) {
    expect(await first(owner(ALICE))).toBe(next(round))
    await teach(owner(ALICE), 1, () => next(round))
  }
})

it('changes no standing and no trust, and counts a repeated verdict once', async () => {
  const { owner, agent } = await openStore()
  const { id } = await agent(ALICE, 'bot').remember('tea')
  const state = async () => [await owner().get(id), await owner().actors.list()]
  const before = await state()
  const bundle = await owner(ALICE).recall('tea')
  for (const verdict of ['useful', 'useless', 'useless'])
    expect((await owner(ALICE).feedback(bundle.id, { [verdict]: [id] })).signals).toBe(1)
  expect(await state()).toEqual(before)
})

it('refuses feedback that does not fit its bundle', async () => {
  const { owner, agent } = await openStore()
  const [tea, other] = await owner().rememberAll(['tea', 'other'])
  const memory = agent(ALICE)
  const { id } = await memory.recall('tea')
  const useful = [tea.id]
  await failure(memory.feedback(id, {}), 'INVALID_INPUT')
  await failure(memory.feedback(id, { useful, useless: useful }), 'INVALID_INPUT')
  await failure(memory.feedback(id, { useful: [other.id] }), 'NOT_FOUND')
  await failure(memory.feedback(tea.id, { useful }), 'NOT_FOUND')
  await failure(agent({ user: 'bob' }).feedback(id, { useful }), 'NOT_FOUND')
  await failure(agent({}).feedback(id, { useful }), 'NOT_FOUND')
  expect((await owner(ALICE).learning.get()).signals).toBe(0)
})

it('lifts a weaker match over a better one after 20 signals for it', async () => {
  const memory = (await openStore()).owner(ALICE)
  const [, { id }] = await memory.rememberAll(['deploy deploy', 'deploy after the smoke tests'])
  for (let round = 0; round < 20; round++) {
    const bundle = await memory.recall('deploy')
    expect(bundle.items[1].id).toBe(id)
    await memory.feedback(bundle.id, { useful: [id] })
  }
  expect((await memory.recall('deploy')).items[0].id).toBe(id)
})

it("keeps one project's tags and feedback from the owner of another", async () => {
  const { owner } = await openStore()
  const [acme, globex] = [owner({ project: 'acme' }), owner({ project: 'globex' })]
  const [{ id }] = await acme.rememberAll([{ text: 'plan one', tags: ['canary'] }, 'plan two'])
  for (let round = 0; round < 25; round++)
    await acme.feedback((await acme.recall('plan')).id, { useful: [id] })
  expect(JSON.stringify(await globex.learning.get())).not.toMatch(new RegExp(`canary|acme|${id}`))
  expect((await globex.learning.reset()).users).toBe(0)
  await failure(owner({ project: 'acme', session: 's' }).learning.reset(), 'FORBIDDEN')
  expect(JSON.stringify(await acme.learning.get())).toContain('canary')
})

it("lets an owner overrule an agent's verdict, and not the reverse", async () => {
  const { owner, agent } = await openStore()
  const [one, two] = await owner().rememberAll(['tea one', 'tea two'])
  const { id } = await owner(ALICE).recall('tea')
  await owner(ALICE).feedback(id, { useful: [one.id] })
  await agent(ALICE, 'bot').feedback(id, { useless: [one.id, two.id] })
  await owner(ALICE).feedback(id, { useful: [two.id] })
  await owner().actors.undo('bot')
  expect((await owner(ALICE).learning.get()).signals).toBe(2)
})

describe('what was learned goes', () => {
  async function taught() {
    const opened = await storeOfTopics()
    await opened.teach(opened.agent(ALICE, 'bot'), 24, gotchas)
    await opened.teach(opened.agent({ user: 'bob' }, 'other'), 20, gotchas)
    const signals = async (user) => (await opened.owner({ user }).learning.get()).signals
    return { ...opened, signals }
  }

  it.each([
    ['a reset', ({ owner }) => owner(ALICE).learning.reset()],
    ["its user's erasure", ({ owner }) => owner().forget({ scope: ALICE })],
    ["a person's request", ({ owner }) => owner().person.erase('alice')],
    ['an undo of its giver', ({ owner }) => owner().actors.undo('bot')],
  ])('with %s, and that of others stays', async (_, remove) => {
    const opened = await taught()
    await remove(opened)
    expect(await opened.first(opened.owner(ALICE))).toBe('note')
    expect([await opened.signals('alice'), await opened.signals('bob')]).toEqual([0, 20])
    expect(await rowsIn(opened.address, 'learning', 'signals')).toBe(20 * KINDS.length)
  })

  it('with the memories that it came from', async () => {
    const { owner, first, signals } = await taught()
    const { items } = await owner().list({ kinds: ['gotcha'], limit: 6 })
    await owner().forget({ ids: items.map(({ id }) => id) })
    expect(await signals('alice')).toBe(12)
    expect(await first(owner(ALICE))).toBe('note')
  })

  it('for everyone with a reset of the tenant', async () => {
    const { owner, address } = await taught()
    expect((await owner().learning.reset()).users).toBe(2)
    for (const table of ['signals', 'tastes'])
      expect(await rowsIn(address, 'learning', table)).toBe(0)
    expect(texts(await owner().list())).toHaveLength(48)
  })
})
