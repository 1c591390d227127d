import { describe, expect, it } from 'vitest'
import { STANDINGS } from '../../src/model/standing/standing.ts'
import { tellStory } from '../../src/surfaces/cli/servers/demo-story.ts'
import { everything, newAddress, openStore, settableClock, texts } from '../support/store.ts'

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000)

async function storied() {
  const address = newAddress()
  await tellStory(address)
  return openStore(address)
}

describe('a census', () => {
  it('and a list by standing agree with the standing of each memory, at any time', async () => {
    const memory = (await storied()).owner()
    await memory.remember({ text: 'A sale', validFrom: daysAgo(9), validUntil: daysAgo(8) })
    for (const moment of [{}, { knownAt: daysAgo(50) }, { validAt: daysAgo(110) }]) {
      const { items } = await memory.list(moment)
      const census = await memory.census(moment)
      expect(census.memories).toBe(items.length)
      for (const standing of STANDINGS) {
        const some = items.filter((item) => item.standing === standing)
        expect(census.standings[standing] ?? 0, standing).toBe(some.length)
        expect((await memory.list({ ...moment, standings: [standing] })).items).toEqual(some)
      }
      expect(census.temperatures.active).toBe(
        items.filter((one) => one.temperature === 'active').length,
      )
    }
  })

  it('names the largest users and projects within its scope', async () => {
    const { owner, auditor } = await openStore()
    await owner({ user: 'ann', project: 'p' }).remember('One')
    await owner({ user: 'bo' }).rememberAll(['Two', { text: 'Three', kind: 'goal', private: true }])
    expect(await auditor().census()).toMatchObject({
      kinds: { note: 2, goal: 1 },
      users: [
        { name: 'bo', memories: 2 },
        { name: 'ann', memories: 1 },
      ],
    })
    expect(await auditor({ user: 'bo' }).census()).toMatchObject({ memories: 2, projects: [] })
  })
})

describe('beliefs', () => {
  it('hold one history for each stretch of known time, and each agrees with `fact`', async () => {
    const memory = (await storied()).owner({ user: 'mira' })
    const { items, truncated } = await memory.beliefs('home.city')
    expect(truncated).toBe(false)
    expect(items.map(({ periods }) => periods.map(({ value }) => value).join(' '))).toEqual([
      'Ghent Grenoble Porto',
      'Grenoble Porto',
      'Lyon Porto',
      'Porto',
    ])
    expect(items.map(({ until }) => until)).toEqual([
      undefined,
      ...items.slice(0, -1).map(({ from }) => from),
    ])
    for (const { from: knownAt, periods } of items)
      for (const { from: validAt, until: _, ...fact } of periods)
        expect(await memory.fact('home.city', { validAt, knownAt })).toEqual(fact)
  })

  it('are cut after the latest 24 changes, and say so', async () => {
    const clock = settableClock(0)
    const memory = (await openStore({ clock })).owner()
    for (let value = 1; value <= 25; value++) {
      clock.set(value * 1000)
      await memory.remember({ text: `Count ${value}`, claims: [{ key: 'count', value }] })
    }
    const { items, truncated } = await memory.beliefs('count')
    expect([items.length, items[0].periods[0].value, truncated]).toEqual([24, 25, true])
  })
})

it('the keys in use come once a scope, latest first, less what the caller may not read', async () => {
  const { owner, agent } = await openStore()
  const claim = (key, more) => ({ text: `On ${key}`, claims: [{ key, value: 1 }], ...more })
  const ann = owner({ user: 'ann' })
  await ann.rememberAll([
    claim('a'),
    claim('hidden', { private: true }),
    claim('ill', { tags: ['health'] }),
  ])
  await owner({ user: 'bo' }).remember(claim('a'))
  await ann.remember({ text: 'Again', claims: [{ key: 'a', value: 2 }] })
  await ann.forget({ ids: [(await ann.remember(claim('gone'))).id] })
  await owner().policy.add('no', {
    effect: 'deny',
    actions: ['read'],
    who: { roles: ['agent'] },
    memories: { tags: ['health'] },
  })
  const used = async ({ keys }) =>
    (await everything(({ cursor }) => keys.used({ cursor, limit: 1 }))).map(
      ({ scope, key }) => `${scope.user} ${key}`,
    )
  expect(await used(owner())).toEqual(['ann a', 'bo a', 'ann ill', 'ann hidden'])
  expect(await used(agent({ user: 'ann' }))).toEqual(['ann a'])
})

it('a list by ids, and the preview of an erasure, name only what is in reach', async () => {
  const { owner } = await openStore()
  const ann = owner({ user: 'ann' })
  const shared = await ann.remember({ text: 'Shared', across: ['user'] })
  const own = await ann.remember({ text: 'Own', cites: [shared.id] })
  const foreign = await owner({ user: 'bo' }).remember({ text: 'Foreign', cites: [shared.id] })
  expect(texts(await ann.list({ ids: [own.id, foreign.id] }))).toEqual(['Own'])
  expect(texts(await ann.list({ ids: [] }))).toEqual([])
  expect(await ann.forget({ ids: [shared.id], dryRun: true })).toMatchObject({
    erased: 3,
    ids: [shared.id, own.id],
  })
})

it('the readers of a memory are those who were shown it, also after it is erased', async () => {
  const { owner, agent, auditor } = await openStore()
  const [{ id }] = await owner().rememberAll(['Green tea', 'Black coffee'])
  await agent({}, 'twice').recall('tea')
  await agent({}, 'twice').get(id)
  await agent({}, 'never').recall('coffee')
  await owner().forget({ ids: [id] })
  expect((await auditor().audit.readers(id)).items).toMatchObject([{ actor: 'twice', times: 2 }])
})

it('trust can be read as it was known', async () => {
  const { actors } = (await storied()).owner()
  const [then] = (await actors.list({ actor: 'web-agent', knownAt: daysAgo(40) })).items
  const [now] = (await actors.list({ actor: 'web-agent' })).items
  expect(then.outcomes.map(({ type }) => type)).toEqual(['confirmed'])
  expect(then.score).toBeGreaterThan(now.score)
  expect((await actors.list({ actor: 'web-agent', knownAt: daysAgo(50) })).items).toEqual([])
})
