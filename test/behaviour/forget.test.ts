import { describe, expect, inject, it } from 'vitest'
import { everything, failure, openStore, settableClock, texts } from '../support/store.ts'

describe('forget', () => {
  it('takes a memory out of every answer, at every time, and gives a receipt without text', async () => {
    const clock = settableClock('2026-01-01')
    const { owner } = await openStore({ clock })
    const memory = owner({ user: 'alice' })
    const [{ id }] = await memory.rememberAll(['allergic to peanuts', 'likes peanuts less'])
    clock.set('2026-02-01')
    const receipt = await memory.forget({ ids: [id] })
    expect(receipt).toEqual({
      id: receipt.id,
      at: '2026-02-01T00:00:00.000Z',
      erased: 1,
      derived: 0,
      blocked: true,
      scrubbed: inject('engine') === 'sqlite',
      remains: expect.any(Array),
      dryRun: false,
    })
    for (const times of [{}, { knownAt: '2026-01-15' }]) {
      expect(texts(await memory.recall('allergic peanuts', times))).toEqual(['likes peanuts less'])
      expect(texts(await memory.list(times))).toEqual(['likes peanuts less'])
      await failure(memory.get(id, times), 'ERASED')
    }
    await failure(owner().why(id), 'ERASED')
    await failure(memory.remember({ text: 'x', cites: [id] }), 'ERASED')
    await failure(owner({ user: 'bob' }).get(id), 'NOT_FOUND')
    expect((await memory.audit.list({ action: 'forget' })).items).toMatchObject([
      { id: receipt.id, memories: [id] },
    ])
    expect((await memory.forget({ ids: [id] })).erased).toBe(0)
  })

  it('takes one source out of its own scope, with its parts and nothing of a like name', async () => {
    const { owner } = await openStore()
    const refs = ['é_%.md', 'é_%.md#2', 'é_%.md.bak', 'éx%.md#2', undefined]
    const [shop, blog] = [owner({ project: 'shop' }), owner({ project: 'blog' })]
    for (const memory of [shop, blog])
      await memory.rememberAll(refs.map((ref, at) => ({ text: `note ${at}`, ref })))
    expect(texts(await shop.list({ ref: refs[0] }))).toEqual(['note 1', 'note 0'])
    expect((await shop.forget({ ref: refs[0] })).erased).toBe(2)
    expect(texts(await shop.list())).toEqual(['note 4', 'note 3', 'note 2'])
    expect((await blog.list()).items).toHaveLength(5)
    await failure(shop.forget({ ref: ' ' }), 'INVALID_INPUT')
    await failure(shop.forget({ ref: 'a', scope: { user: 'bob' } }), 'INVALID_INPUT')
  })

  it('takes along what cites it, at any depth and in any scope, but not its evidence', async () => {
    const { owner } = await openStore()
    const root = await owner().remember('root')
    const alice = owner({ project: 'p', user: 'alice' })
    const source = await alice.remember({ text: 'source', cites: [root.id], across: ['user'] })
    const bob = owner({ project: 'p', user: 'bob' })
    const child = await bob.remember({ text: 'child', cites: [source.id, root.id] })
    await bob.remember({ text: 'grandchild', cites: [child.id], private: true })
    expect(await alice.forget({ ids: [source.id], dryRun: true })).toMatchObject({
      erased: 3,
      dryRun: true,
    })
    expect((await owner().list()).items).toHaveLength(4)
    expect(await alice.forget({ ids: [source.id] })).toMatchObject({ erased: 3, derived: 2 })
    expect(texts(await owner().list())).toEqual(['root'])
    expect((await owner().why(root.id)).citedBy).toEqual([])
  })

  it('erases nothing if one of the ids is unknown', async () => {
    const memory = (await openStore()).owner()
    const { id } = await memory.remember('stays')
    await failure(memory.forget({ ids: [id, 'm000000000000000'] }), 'NOT_FOUND')
    expect(texts(await memory.list())).toEqual(['stays'])
  })

  it("erases a user with 2,500 memories, and what they wrote across, and nobody else's", async () => {
    const { owner } = await openStore()
    await owner({ user: 'alice' }).rememberAll(Array.from({ length: 2497 }, (_, n) => `note ${n}`))
    const inShop = owner({ user: 'alice', project: 'shop' })
    await inShop.rememberAll([
      'note a',
      { text: 'note b', private: true },
      { text: 'note c', across: ['user'] },
    ])
    await owner({ user: 'bob', project: 'shop' }).rememberAll([
      'note bob',
      { text: 'note shop', across: ['user'] },
    ])
    expect((await owner().forget({ scope: { user: 'alice' } })).erased).toBe(2500)
    expect(texts(await owner().list())).toEqual(['note shop', 'note bob'])
    expect(texts(await inShop.recall('note'))).toEqual(['note shop'])
    const logged = await everything((page) => owner().audit.list({ ...page, action: 'forget' }))
    expect(new Set(logged.flatMap(({ memories }) => memories)).size).toBe(2500)
    await inShop.remember('a new note')
    expect(texts(await inShop.recall('new'))).toEqual(['a new note'])
    expect((await owner().doctor()).ok).toBe(true)
  })

  it("needs a scope that sets a field, and only narrows the handle's", async () => {
    const { owner } = await openStore()
    for (const user of ['alice', 'bob']) await owner({ user, project: 'shop' }).remember(user)
    const alice = owner({ user: 'alice' })
    for (const request of [{}, { scope: {} }, { ids: [], scope: { user: 'alice' } }])
      await failure(alice.forget(request), 'INVALID_INPUT')
    for (const scope of [{ user: 'bob' }, { tenant: 'other' }])
      await failure(alice.forget({ scope }), 'FORBIDDEN')
    await alice.forget({ scope: { project: 'shop' } })
    expect(texts(await owner().list())).toEqual(['bob'])
  })
})

describe('erased text', () => {
  it('is refused in its scope, in any form or kind, until an owner lifts that', async () => {
    const { owner, agent } = await openStore()
    const alice = { user: 'alice' }
    const [{ id }] = await owner(alice).rememberAll([
      'lives in Lyon',
      { text: 'lives in Lyon', kind: 'event' },
    ])
    await owner().forget({ scope: alice })
    const message = await failure(
      agent(alice).remember({ text: ' lives  in Lyon', kind: 'turn', thread: 't' }),
      'ERASED',
    )
    expect(message).toMatch(/unblock m\w+/)
    expect(message).not.toContain('Lyon')
    await agent({ user: 'bob' }).remember('lives in Lyon')
    await failure(owner({ user: 'bob' }).unblock({ ids: [id] }), 'NOT_FOUND')
    expect(await owner(alice).unblock({ ids: [id] })).toEqual({ unblocked: 2 })
    const again = await agent(alice).remember('lives in Lyon')
    expect(again.outcome).toBe('stored')
    expect(again.id).not.toBe(id)
  })

  it('that was private is refused to an agent without its id', async () => {
    const { owner, agent } = await openStore()
    const { id } = await owner().remember({ text: 'diagnosis', private: true })
    await owner().forget({ ids: [id] })
    expect(await failure(agent().remember('diagnosis'), 'ERASED')).not.toContain(id)
  })

  it('of a turn is refused only in its thread', async () => {
    const memory = (await openStore()).owner()
    const yes = (thread) => memory.remember({ text: 'yes', kind: 'turn', thread })
    await memory.forget({ ids: [(await yes('a')).id] })
    await failure(yes('a'), 'ERASED')
    expect((await yes('b')).outcome).toBe('stored')
  })

  it('can be lifted for one scope', async () => {
    const { owner } = await openStore()
    for (const user of ['alice', 'bob']) {
      await owner({ user, project: 'p' }).remember('tea')
      await owner().forget({ scope: { user } })
    }
    expect(await owner().unblock({ scope: { user: 'alice' } })).toEqual({ unblocked: 1 })
    await owner({ user: 'alice', project: 'p' }).remember('tea')
    await failure(owner({ user: 'bob', project: 'p' }).remember('tea'), 'ERASED')
  })

  it('is not blocked with block: false, which also lifts an earlier block', async () => {
    const memory = (await openStore()).owner()
    const input = { text: 'tea', idempotencyKey: 'k' }
    await memory.forget({ ids: [(await memory.remember(input)).id], block: false })
    const { id } = await memory.remember(input)
    await memory.forget({ ids: [id] })
    await memory.forget({ ids: [id], block: false })
    expect((await memory.remember(input)).outcome).toBe('stored')
  })
})
