import { expect, it } from 'vitest'
import { failure, openStore, texts } from '../support/store.ts'

const [SHOP, BLOG] = [{ project: 'shop' }, { project: 'blog' }]

it('moves a memory with its author, claims and relations, and erases both copies', async () => {
  const { owner, agent } = await openStore()
  const { id } = await agent(SHOP).remember({
    text: 'We run Postgres',
    claims: [{ key: 'db', value: 'pg' }],
  })
  const needy = await owner().remember('Back it up')
  await owner().relate(needy.id, 'depends_on', id)
  await failure(owner(SHOP).move(id, BLOG), 'FORBIDDEN')
  const moved = await owner().move(id, BLOG)
  expect(texts(await agent(SHOP).recall('postgres'))).toEqual([])
  expect((await agent(BLOG).recall('postgres')).items).toMatchObject([
    { id: moved.id, actor: 'agent', origin: 'agent' },
  ])
  expect((await agent(BLOG).fact('db')).value).toBe('pg')
  expect((await agent(SHOP).fact('db')).status).toBe('unknown')
  expect((await owner().get(id)).reason).toMatchObject({ cause: 'moved', memory: moved.id })
  expect((await owner().get(needy.id)).standing).toBe('current')
  expect((await owner().actors.list()).items[0].score).toBeCloseTo(0.8)
  expect((await owner().move(moved.id, BLOG)).outcome).toBe('unchanged')
  await failure(owner().move(id, {}), 'CONFLICT')
  expect((await owner().audit.verify({ deep: true })).ok).toBe(true)
  expect((await owner().forget({ ids: [moved.id] })).erased).toBe(2)
})

it('lets an agent only propose a memory for all projects, once', async () => {
  const { owner, agent } = await openStore()
  const [small, tabs] = await agent(SHOP).rememberAll(['Keep commits small', 'Indent with tabs'])
  for (const { id } of [small, small, tabs])
    expect(await agent(SHOP).move(id, {})).toEqual({ id, outcome: 'proposed', standing: 'current' })
  await failure(agent(SHOP).move(small.id, { user: 'bob' }), 'FORBIDDEN')
  expect(texts(await agent(BLOG).list())).toEqual([])
  expect((await owner().review.list()).items.map(({ question }) => question)).toEqual([
    'move',
    'move',
  ])
  await owner().review.accept(small.id)
  await owner().review.reject(tabs.id)
  expect(texts(await agent(BLOG).list())).toEqual(['Keep commits small'])
  expect(texts(await agent(SHOP).recall('indent'))).toEqual(['Indent with tabs'])
  await failure(agent(SHOP).move(tabs.id, {}), 'CONFLICT')
})

it('erases a memory by the id that it had before it was moved, twice', async () => {
  const { owner } = await openStore()
  const { id } = await owner(SHOP).remember('We run Postgres')
  await owner().move((await owner().move(id, BLOG)).id, {})
  expect((await owner().forget({ ids: [id] })).erased).toBe(3)
  expect(texts(await owner().list())).toEqual([])
})

it('still erases with its writer what was shared, and then widened again', async () => {
  const { owner } = await openStore()
  const shared = { text: 'Alice is away in May', across: ['user'] }
  const { id } = await owner({ user: 'alice', ...SHOP }).remember(shared)
  await owner().move(id, {})
  await owner().person.erase('alice')
  expect(texts(await owner().list())).toEqual([])
})

it('counts each move from the scope that it was written in', async () => {
  const { owner } = await openStore()
  const { id } = await owner({ user: 'alice', ...SHOP }).remember('Alice is away in May')
  const own = await owner().move(id, { user: 'alice' })
  await owner().move(own.id, SHOP)
  await owner().person.erase('alice')
  expect(texts(await owner().list())).toEqual([])
})
