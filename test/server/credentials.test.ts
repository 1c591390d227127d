import { once } from 'node:events'
import { createServer } from 'node:http'
import { SignJWT, UnsecuredJWT } from 'jose'
import { describe, expect, it, onTestFinished } from 'vitest'
import { connect } from '../../src/client.ts'
import { DECLARED } from '../../src/core/handle/handle.ts'
import { pathOf } from '../../src/surfaces/http/protocol.ts'
import { provider } from '../support/jwt.ts'
import { bearing, openServer } from '../support/server.ts'
import { bytesOf, failure, settableClock, texts } from '../support/store.ts'

const idp = provider()
const ALICE = { sub: 'alice', role: 'agent' }

describe('without a credential', () => {
  it('only health, the descriptions and the empty page answer', async () => {
    const { url } = await openServer()
    const statusOf = async (path, method) => (await fetch(url + path, { method })).status
    for (const path of [...DECLARED.map(({ name }) => pathOf(name)), '/mcp'])
      expect(await statusOf(path, 'POST'), path).toBe(401)
    for (const path of [
      '/metrics',
      '/v1/identity',
      '/mcp',
      '/v1/sign-in',
      '/healthz/../metrics',
      '/nothing',
    ])
      expect(await statusOf(path), path).toBe(401)
    for (const path of [
      '/',
      '/healthz',
      '/readyz',
      '/openapi.json',
      '/.well-known/oauth-protected-resource',
    ])
      expect(await statusOf(path), path).toBe(200)
  })

  it('a client is led to the provider', async () => {
    const { url, post } = await openServer({ jwt: idp.settings })
    const { headers } = await post('/mcp', {})
    const [, metadata] = /^Bearer resource_metadata="(.*)"$/.exec(headers.get('WWW-Authenticate'))
    expect(await (await fetch(metadata)).json()).toMatchObject({
      resource: `${url}/mcp`,
      authorization_servers: [idp.settings.issuer],
    })
  })
})

describe('a bad credential', () => {
  const claims = { ...ALICE, iss: idp.settings.issuer, aud: 'asknown', exp: 2 ** 38 }
  const sharedSecret = new TextEncoder().encode(JSON.stringify(idp.settings.keys))

  it.each([
    ['nothing', 'missing', () => undefined],
    ['noise', 'malformed', () => 'canary'],
    ["another store's token", 'unknown', async () => (await (await openServer()).issue()).token],
    ['a token with a character added', 'unknown', async ({ issue }) => `${(await issue()).token}=`],
    ['an expired JWT', 'expired', () => idp.sign({ ...ALICE, exp: 1 })],
    ['a JWT that never expires', 'claims', () => idp.sign({ ...ALICE, exp: undefined })],
    ['a JWT that is not valid yet', 'claims', () => idp.sign({ ...ALICE, nbf: 2 ** 37 })],
    ['a JWT for another audience', 'audience', () => idp.sign({ ...ALICE, aud: 'billing' })],
    [
      'a JWT of another issuer',
      'issuer',
      () => idp.sign({ ...ALICE, iss: 'https://other.example' }),
    ],
    ['a JWT signed with another key', 'signature', () => provider().sign(ALICE)],
    ['a JWT that names an unknown key', 'signature', () => provider('two').sign(ALICE)],
    ['an unsigned JWT', 'signature', () => new UnsecuredJWT(claims).encode()],
    [
      'a JWT signed with the public key as a secret',
      'signature',
      () => new SignJWT(claims).setProtectedHeader({ alg: 'HS256' }).sign(sharedSecret),
    ],
    ['a JWT with no role', 'role', () => idp.sign({ sub: 'alice', role: 'admin' })],
    ['a JWT with an empty subject', 'claims', () => idp.sign({ ...ALICE, sub: '' })],
  ])('is refused and logged: %s', async (_, reason, make) => {
    const server = await openServer({ jwt: idp.settings })
    const token = await make(server)
    const { status, headers, body } = await server.post('/v1/list', {}, token && bearing(token))
    expect({ status, code: body.code }).toEqual({
      status: reason === 'role' ? 403 : 401,
      code: 'FORBIDDEN',
    })
    const error = reason === 'role' ? 'insufficient_scope' : 'invalid_token'
    expect(headers.get('WWW-Authenticate').includes(error)).toBe(Boolean(token))
    expect(server.log).toMatchObject([{ event: 'rejected', reason, count: 1 }])
    const { items } = await server.auditor().audit.list({ refused: true })
    expect(items).toMatchObject([{ action: 'authenticate', how: reason }])
    expect(JSON.stringify([server.log, body]) + bytesOf(server.location)).not.toContain(
      token ?? 'canary',
    )
  })

  it('is only counted in a flood, which holds up no valid one', async () => {
    const { post, log, handler, auditor, issue } = await openServer({ burst: 2, rate: 1 })
    const { token } = await issue()
    for (let n = 0; n < 300; n++) {
      expect((await post(`/v1/${n}`, {}, bearing(`${token.slice(0, 30)}${n}`))).status).toBe(401)
      expect((await post('/v1/list', {}, { Origin: `https://${n}.example` })).status).toBe(403)
    }
    expect(log).toHaveLength(20)
    expect((await post('/v1/list', {}, bearing(token))).status).toBe(200)
    await handler.close()
    const { items } = await auditor().audit.list({ action: 'authenticate' })
    expect(items.map(({ count }) => count)).toEqual([290, ...Array(10).fill(1)])
    expect(await auditor().audit.verify()).toMatchObject({ ok: true })
  })
})

it('keeps neither a token nor its names in the files', async () => {
  const { issue, location } = await openServer()
  const { token } = await issue({ actor: 'canary', scope: { user: 'canary' } })
  expect(bytesOf(location)).not.toMatch(new RegExp(`canary|${token.slice(8)}`))
})

describe('a JWT', () => {
  const identityOf = async ({ url }, claims) =>
    (await fetch(`${url}/v1/identity`, { headers: bearing(await idp.sign(claims)) })).json()

  it('is its subject, as actor and user', async () => {
    expect(await identityOf(await openServer({ jwt: idp.settings }), ALICE)).toEqual({
      actor: 'alice',
      role: 'agent',
      scope: { user: 'alice' },
      narrow: [],
      allowAcross: [],
    })
  })

  it('is mapped by the claims that are named, and never lacks a part of its scope', async () => {
    const claims = {
      actor: 'email',
      role: 'access.groups',
      user: 'uid',
      tenant: 'https://example.com/org',
    }
    const roles = { staff: 'reader', admins: 'owner' }
    const server = await openServer({ jwt: { ...idp.settings, claims, roles } })
    const given = {
      email: 'a@example.com',
      access: { groups: ['staff', 'admins'] },
      uid: 7,
      [claims.tenant]: 'acme',
    }
    expect(await identityOf(server, given)).toMatchObject({
      actor: 'a@example.com',
      role: 'owner',
      scope: { tenant: 'acme', user: '7' },
    })
    expect(
      await identityOf(server, { ...given, access: { groups: 'openid staff' } }),
    ).toMatchObject({ role: 'reader' })
    for (const flaw of [
      { uid: undefined },
      { uid: ['a'] },
      { [claims.tenant]: undefined },
      { access: { groups: ['owner', 'constructor'] } },
    ])
      expect(await identityOf(server, { ...given, ...flaw })).toMatchObject({
        status: flaw.access ? 403 : 401,
      })
  })

  it("is checked against the provider's published keys, whose outage is not its fault", async () => {
    let isUp = false
    const keyServer = createServer((_, response) =>
      response.writeHead(isUp ? 200 : 500).end(JSON.stringify(idp.settings.keys)),
    )
    await once(keyServer.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => void keyServer.close())
    const keys = `http://127.0.0.1:${keyServer.address().port}/keys`
    const clock = settableClock('2026-01-01')
    const server = await openServer({ clock, jwt: { ...idp.settings, keys } })
    expect(await identityOf(server, ALICE)).toMatchObject({ status: 503 })
    isUp = true
    // Anyone can send a JWT, so the provider is not asked for each.
    expect(await identityOf(server, ALICE)).toMatchObject({ status: 503 })
    clock.set('2026-01-02')
    expect(await identityOf(server, ALICE)).toMatchObject({ actor: 'alice' })
    const plain = { jwt: { ...idp.settings, keys: 'http://id.example.com/keys' } }
    expect(await failure(openServer(plain), 'INVALID_INPUT')).toContain('https://')
  })
})

describe('a request', () => {
  it("narrows a service's token to one user at a time", async () => {
    const { issue, url } = await openServer()
    const { token } = await issue({ role: 'agent', narrow: ['user'] })
    const as = (user) => connect({ url, token, scope: { user } })
    await as('Zoë & co=1+%').remember('Hers')
    expect((await as('Zoë & co=1+%').list()).items).toMatchObject([
      { scope: { user: 'Zoë & co=1+%' } },
    ])
    expect(texts(await as('Zoë ').list())).toEqual([])
  })

  it.each([{ user: 'bob' }, { tenant: 'other' }, { project: 'secret' }])(
    'cannot reach beyond its token with %o, which is logged',
    async (scope) => {
      const { client, auditor } = await openServer()
      const memory = await client({ scope: { user: 'alice' }, narrow: ['user'] }, { scope })
      await failure(memory.list(), 'FORBIDDEN')
      expect((await auditor().audit.list({ actor: 'app' })).items).toMatchObject([
        { action: 'authenticate', how: 'overreach', scope: { user: 'alice' } },
      ])
    },
  )

  it.each([
    '',
    'user',
    'user=',
    'user=+',
    'User=a',
    'user=a&user=b',
    'user=a, user=b',
    'user=%FF',
    'role=owner',
  ])('is refused with the scope %j, and never runs in a wider one', async (scope) => {
    const { issue, post } = await openServer()
    const headers = bearing((await issue()).token, { 'Asknown-Scope': scope })
    expect(await post('/v1/list', {}, headers)).toMatchObject({ status: 400 })
  })

  it('can act as an agent with an owner’s token, and gains no role by asking', async () => {
    const { client, issue, post } = await openServer()
    await failure((await client({}, { role: 'agent' })).review.list(), 'FORBIDDEN')
    await failure((await client({ role: 'reader' }, { role: 'agent' })).remember('x'), 'FORBIDDEN')
    const { token } = await issue({ role: 'agent' })
    expect(
      (await post('/v1/review/list', {}, bearing(token, { 'Asknown-Role': 'owner' }))).status,
    ).toBe(400)
    expect((await post('/v1/remember', { text: 'x', actor: 'boss' }, bearing(token))).status).toBe(
      400,
    )
  })
})
