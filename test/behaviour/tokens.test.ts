import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { connect } from '../../src/client.ts'
import { backup, restore } from '../../src/index.ts'
import { bearing, openServer, serverOf } from '../support/server.ts'
import {
  everything,
  failure,
  openStore,
  scratchFolder,
  settableClock,
  texts,
} from '../support/store.ts'

const ALICE = { user: 'alice' }

describe('a token', () => {
  it('fixes the actor, role, scope and purpose of every call, and is named in its event', async () => {
    const { issue, url, owner } = await openServer()
    const { token, id } = await issue({
      actor: 'bot',
      role: 'agent',
      scope: ALICE,
      purpose: 'care',
    })
    const memory = connect({ url, token })
    const saved = await memory.remember('She takes tea')
    expect(await owner().get(saved.id)).toMatchObject({
      actor: 'bot',
      origin: 'agent',
      scope: ALICE,
    })
    await failure(memory.forget({ ids: [saved.id] }), 'FORBIDDEN')
    expect((await owner().audit.list({ actor: 'bot' })).items).toMatchObject([
      { action: 'forget', outcome: 'FORBIDDEN', token: id, purpose: 'care' },
      { action: 'remember', outcome: 'ok', token: id },
    ])
  })

  it('keeps tenants apart', async () => {
    const { client } = await openServer()
    const [acme, other] = [await client({ scope: { tenant: 'acme inc' } }), await client()]
    await acme.remember('Only ours')
    expect(texts(await acme.list())).toEqual(['Only ours'])
    expect(texts(await other.list())).toEqual([])
    await failure(
      acme.tokens.create({ actor: 'a', role: 'owner', scope: { tenant: 'default' } }),
      'FORBIDDEN',
    )
  })

  it('ends when it expires, by default after 90 days', async () => {
    const clock = settableClock('2026-01-01')
    const { client, issue } = await openServer({ clock })
    const memory = await client()
    await failure(issue({ expiresAt: '2025-12-31' }), 'INVALID_INPUT')
    clock.set('2026-03-31T23:59:59Z')
    await memory.list()
    clock.set('2026-04-01')
    expect(await failure(memory.list(), 'FORBIDDEN')).toContain('expired')
  })

  it('is revoked at once for every server, and its later use is logged', async () => {
    const { issue, owner, url, address } = await openServer()
    const second = await serverOf((await openStore(address)).store)
    const { token, id } = await issue()
    const clients = [url, second.url].map((url) => connect({ url, token }))
    for (const client of clients) await client.list()
    await owner().tokens.revoke(id)
    for (const client of clients)
      expect(await failure(client.list(), 'FORBIDDEN')).toContain('revoked')
    expect((await owner().audit.list({ action: 'authenticate' })).items).toMatchObject(
      Array(2).fill({ outcome: 'FORBIDDEN', how: 'revoked', token: id, role: 'none' }),
    )
    expect((await owner().tokens.list()).items).toEqual([])
    expect(await owner().tokens.revoke(id)).toEqual({ id })
  })

  it('stays revoked when an older backup is restored, and the others still work', async () => {
    const { owner, address, store } = await openStore()
    const create = () => owner().tokens.create({ actor: 'app', role: 'owner' })
    const [leaked, kept] = [await create(), await create()]
    const file = join(scratchFolder(), 'backup')
    await backup({ ...address, file })
    await owner().tokens.revoke(leaked.id)
    await store.close()
    await restore({ ...address, file })
    const { url } = await serverOf((await openStore(address)).store)
    expect(await failure(connect({ url, token: leaked.token }).list(), 'FORBIDDEN')).toContain(
      'revoked',
    )
    expect(await connect({ url, token: kept.token }).list()).toEqual({ items: [] })
  })

  it('outlasts a forget of its scope, and goes with the erasure of its person', async () => {
    const { client, owner } = await openServer()
    const [alice, bob] = [await client({ scope: ALICE }), await client({ scope: { user: 'bob' } })]
    await alice.forget({ scope: ALICE })
    await alice.list()
    await owner().person.erase('alice')
    await failure(alice.list(), 'ERASED')
    await bob.list()
  })

  it('is listed newest first, in pages, and never with its secret', async () => {
    const { issue, auditor } = await openServer()
    const made = [await issue(), await issue({ role: 'reader' }), await issue({ scope: ALICE })]
    const listed = await everything((page) => auditor().tokens.list({ ...page, limit: 2 }))
    expect(listed).toEqual(made.map(({ token: _, ...record }) => record).reverse())
  })

  it('is redacted from a memory', async () => {
    const { issue, owner } = await openServer()
    const { token } = await issue()
    const { id } = await owner().remember(`Try ${token} there`)
    expect((await owner().get(id)).text).not.toContain(token.slice(10, 40))
  })
})

describe('an Idempotency-Key', () => {
  async function setUp(options) {
    const server = await openServer(options)
    const { token } = await server.issue({ narrow: ['user'] })
    const say = (text, headers) =>
      server.post(
        '/v1/remember',
        { text, kind: 'turn' },
        bearing(token, { 'Idempotency-Key': 'k', 'Asknown-Scope': 'user=carol', ...headers }),
      )
    return { ...server, say }
  }

  it('makes one write of many attempts at once, and refuses another request', async () => {
    const { say, owner } = await setUp()
    const answers = await Promise.all(Array.from({ length: 8 }, () => say('Hello')))
    expect(new Set(answers.map(({ body }) => JSON.stringify(body))).size).toBe(1)
    expect(await say('Goodbye')).toMatchObject({ status: 409, body: { code: 'CONFLICT' } })
    expect(texts(await owner().list())).toEqual(['Hello'])
  })

  it('is not used up by a refusal, nor shared between scopes', async () => {
    const { say } = await setUp()
    expect((await say('')).status).toBe(400)
    const as = async (user) => (await say('Hello', { 'Asknown-Scope': `user=${user}` })).body.id
    expect(await as('alice')).not.toBe(await as('bob'))
  })

  it('does not bring back what has been erased', async () => {
    const { say, owner } = await setUp()
    await owner().forget({ ids: [(await say('Hello')).body.id], block: false })
    expect(await say('Hello')).toMatchObject({ status: 410, body: { code: 'ERASED' } })
  })

  it('is kept for a week', async () => {
    const clock = settableClock('2026-01-01')
    const { say, owner } = await setUp({ clock })
    await say('Hello')
    const statusOn = async (day) => {
      clock.set(day)
      await owner().upkeep()
      return (await say('Goodbye')).status
    }
    expect(await statusOn('2026-01-08')).toBe(409)
    expect(await statusOn('2026-01-09')).toBe(200)
  })
})

describe('the erasure of a scope', () => {
  it('is still known after an older backup is restored, also if the scope was empty', async () => {
    const { owner, address } = await openStore()
    await owner().remember('Anything')
    const file = join(scratchFolder(), 'backup')
    await backup({ ...address, file })
    const { at } = await owner().forget({ scope: ALICE })
    await restore({ ...address, file })
    expect(await owner(ALICE).erasures()).toMatchObject({ scopeErasedAt: at })
  })

  it('is told to those within it alone, and refuses their writes from before it', async () => {
    const clock = settableClock('2026-01-10')
    const { owner, agent, issue, post } = await openServer({ clock })
    const { id } = await owner(ALICE).remember('Hers')
    await owner().forget({ scope: ALICE })
    const at = '2026-01-10T00:00:00.000Z'
    const inside = agent({ ...ALICE, project: 'shop' })
    expect(await inside.erasures({ ids: [id] })).toEqual({ at, scopeErasedAt: at, ids: [id] })
    for (const scope of [{}, { user: 'bob' }])
      expect(await agent(scope).erasures({ ids: [id] })).toEqual({ at, ids: [] })

    clock.set('2026-01-20')
    const { token } = await issue({ scope: ALICE })
    const late = (madeAt) =>
      post('/v1/remember', { text: 'Late' }, bearing(token, { 'Asknown-Made-At': madeAt }))
    expect((await late('2026-01-09')).status).toBe(410)
    expect(await owner().get((await late('2026-01-11')).body.id)).toMatchObject({
      observedAt: '2026-01-11T00:00:00.000Z',
      recordedAt: '2026-01-20T00:00:00.000Z',
    })
  })
})
