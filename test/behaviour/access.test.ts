import { describe, expect, it } from 'vitest'
import { failure, openStore, texts } from '../support/store.ts'

describe('a scope', () => {
  it('sees a memory when every field that the memory sets equals its own', async () => {
    const { owner, reader } = await openStore()
    const scopes = {
      all: {},
      alice: { user: 'alice' },
      shop: { project: 'shop' },
      both: { user: 'alice', project: 'shop' },
      other: { tenant: 'other' },
    }
    for (const [name, scope] of Object.entries(scopes)) await owner(scope).remember(`note ${name}`)
    const seen = async (scope) => {
      const recalled = texts(await reader(scope).recall('note')).sort()
      expect(texts(await reader(scope).list()).sort()).toEqual(recalled)
      return recalled.map((text) => text.slice(5))
    }
    expect(await seen({})).toEqual(['all'])
    expect(await seen({ user: 'alice', project: 'blog' })).toEqual(['alice', 'all'])
    expect(await seen({ user: 'bob', project: 'shop' })).toEqual(['all', 'shop'])
    expect(await seen({ ...scopes.both, session: 's' })).toEqual(['alice', 'all', 'both', 'shop'])
    expect(await seen({ tenant: 'other', user: 'alice' })).toEqual(['other'])
  })

  it('lets an owner reach what is within it, and recall that on request', async () => {
    const { owner, agent } = await openStore()
    const { id } = await owner({ user: 'alice', project: 'shop' }).remember('note')
    const alice = owner({ user: 'alice' })
    expect((await alice.get(id)).text).toBe('note')
    expect(texts(await alice.list())).toEqual(['note'])
    expect(texts(await alice.recall('note'))).toEqual([])
    expect(texts(await alice.recall('note', { within: true }))).toEqual(['note'])
    await failure(agent({ user: 'alice' }).get(id), 'NOT_FOUND')
    await failure(agent({ user: 'alice' }).recall('note', { within: true }), 'FORBIDDEN')
  })

  it.each([
    { user: 'bob' },
    { tenant: 'other' },
    { user: '*' },
    { user: '%' },
    { user: 'Alice' },
    { user: "' or 1=1 --" },
  ])('%j neither sees nor erases what is not its own', async (scope) => {
    const { owner } = await openStore()
    const { id } = await owner({ user: 'alice' }).remember('note')
    const stranger = owner(scope)
    for (const call of [
      stranger.get(id),
      stranger.why(id),
      stranger.forget({ ids: [id] }),
      stranger.remember({ text: 'x', cites: [id] }),
    ].map((attempt) => failure(attempt, 'NOT_FOUND')))
      await call
    expect(texts(await stranger.list())).toEqual([])
    expect(texts(await stranger.recall('note', { within: true }))).toEqual([])
    expect((await stranger.forget({ scope })).erased).toBe(0)
    expect(texts(await owner().list())).toEqual(['note'])
  })

  it.each([
    { user: '' },
    { user: undefined },
    { user: null },
    { tenant: ' ' },
    { usr: 'a' },
    { user: 'a\0' },
    undefined,
  ])('%o is refused, and never taken for a wider one', async (scope) => {
    const { store, owner } = await openStore()
    expect(() => store.as({ actor: 'a', role: 'owner', scope })).toThrow(
      expect.objectContaining({ code: 'INVALID_INPUT' }),
    )
    await failure(owner().forget({ scope }), 'INVALID_INPUT')
  })

  it('is fixed when the handle is made', async () => {
    const { owner } = await openStore()
    const scope = { user: 'alice' }
    const memory = owner(scope)
    scope.user = 'bob'
    expect((await memory.get((await memory.remember('x')).id)).scope.user).toBe('alice')
  })

  it('keeps the same sentence apart in two projects', async () => {
    const { owner } = await openStore()
    const projects = [owner({ project: 'a' }), owner({ project: 'b' })]
    for (const memory of projects) {
      const { id, outcome } = await memory.remember('We use pnpm')
      expect(outcome).toBe('stored')
      expect((await memory.recall('pnpm')).items).toMatchObject([{ id }])
    }
  })
})

it.each(['a\0b', '\ud83d', "'; --"])('finds nothing under the id %j', async (id) => {
  await failure((await openStore()).owner().get(id), 'NOT_FOUND')
})

describe('an agent', () => {
  const scope = { user: 'alice', project: 'shop', agent: 'coder', session: 's1' }

  it('labels its writes agent or external, and nothing stronger', async () => {
    const memory = (await openStore()).agent()
    await memory.rememberAll(['a', { text: 'b', origin: 'external' }])
    for (const origin of ['user', 'tool'])
      await failure(memory.remember({ text: 'c', origin }), 'FORBIDDEN')
    expect((await memory.list()).items.map(({ origin }) => origin)).toEqual(['external', 'agent'])
  })

  it.each([{ actor: 'owner' }, { role: 'owner' }, { scope: {} }, { tenant: 'other' }])(
    'cannot set %j in a request',
    async (field) => {
      const memory = (await openStore()).agent(scope)
      await failure(memory.remember({ text: 'x', ...field }), 'INVALID_INPUT')
    },
  )

  it('drops only session and agent, unless the host allows more', async () => {
    const { store, agent } = await openStore()
    const { id } = await agent(scope).remember({ text: 'x', across: ['session', 'agent'] })
    expect((await agent(scope).get(id)).scope).toEqual({
      tenant: 'default',
      user: 'alice',
      project: 'shop',
    })
    await failure(agent(scope).remember({ text: 'y', across: ['project'] }), 'FORBIDDEN')
    const trusted = store.as({ actor: 'a', role: 'agent', scope, allowAcross: ['project'] })
    await trusted.remember({ text: 'y', across: ['project'] })
    await failure(trusted.remember({ text: 'y', across: ['user'] }), 'FORBIDDEN')
  })
})

it('keeps a private memory for an owner who asks for it', async () => {
  const { owner, agent, reader } = await openStore()
  const { id } = await owner().remember({ text: 'diagnosis', private: true })
  expect(texts(await owner().recall('diagnosis'))).toEqual([])
  expect(texts(await owner().recall('diagnosis', { includePrivate: true }))).toEqual(['diagnosis'])
  for (const other of [agent(), reader()]) {
    expect(texts(await other.recall('diagnosis'))).toEqual([])
    expect(texts(await other.list())).toEqual([])
    await failure(other.why(id), 'NOT_FOUND')
    await failure(other.recall('diagnosis', { includePrivate: true }), 'FORBIDDEN')
  }
})
