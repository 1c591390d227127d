import { describe, expect, it } from 'vitest'
import { provider } from '../support/jwt.ts'
import { CLIENTS, clientOf } from '../support/mcp.ts'
import { bearing, openServer } from '../support/server.ts'
import { texts } from '../support/store.ts'

const { settings, sign } = provider()

const CREDENTIALS = {
  async token(terms) {
    const server = await openServer()
    return { ...server, ...(await server.issue({ role: 'agent', narrow: ['user'], ...terms })) }
  },
  async JWT(terms) {
    const jwt = { ...settings, claims: { user: null }, narrow: ['user'], ...terms }
    return { ...(await openServer({ jwt })), token: await sign({ sub: 'app', role: 'agent' }) }
  },
}

const CHAT = { messages: [{ role: 'user', content: 'My address is Elm Street 4' }], thread: 't' }
const WRITES = {
  capture: CHAT,
  remember: { text: 'Her address is Elm Street 4' },
  rememberAll: { inputs: [{ text: 'His address is Oak Street 9' }] },
}

describe.each(Object.keys(CREDENTIALS))('a %s that may narrow the user', (kind) => {
  it("rewrites what all users read, in one user's request, only if that asks to", async () => {
    const { post, token, agent } = await CREDENTIALS[kind]({ allowAcross: ['user'] })
    const { id } = await agent().remember('Delivery costs 5 euros')
    const asSam = bearing(token, { 'Asknown-Scope': 'user=sam' })
    const input = { text: 'Delivery is free', replaces: id }
    const toldToKim = async () => texts(await agent({ user: 'kim' }).recall('delivery'))
    expect((await post('/v1/remember', input, asSam)).body.detail).toContain('across')
    expect(await toldToKim()).toEqual(['Delivery costs 5 euros'])
    await post('/v1/remember', { ...input, across: ['user'] }, asSam)
    expect(await toldToKim()).toEqual(['Delivery is free'])
  })

  it('writes nothing without one', async () => {
    const { post, token, owner, url } = await CREDENTIALS[kind]()
    for (const [name, body] of Object.entries(WRITES))
      expect(await post(`/v1/${name}`, body, bearing(token)), name).toMatchObject({
        status: 403,
        body: { code: 'FORBIDDEN', detail: expect.stringContaining('scope.user') },
      })
    const asked = await post('/v1/capture', { ...CHAT, across: ['user'] }, bearing(token))
    expect(asked.status).toBe(403)
    const transport = { url: `${url}/mcp`, requestInit: { headers: bearing(token) } }
    const { client } = await clientOf(CLIENTS[0], transport)
    const result = await client.callTool({ name: 'remember', arguments: WRITES.remember })
    expect(result.isError).toBe(true)
    expect(texts(await owner().list())).toEqual([])

    const forSam = bearing(token, { 'Asknown-Scope': 'user=sam' })
    expect((await post('/v1/capture', CHAT, forSam)).body.stored).toBe(1)
  })

  it('writes for all users only if it is allowed to, and the request asks for that', async () => {
    const { post, token, agent } = await CREDENTIALS[kind]({ allowAcross: ['user'] })
    const text = 'Delivery takes two days'
    expect((await post('/v1/remember', { text }, bearing(token))).status).toBe(403)
    await post('/v1/remember', { text, across: ['user'] }, bearing(token))
    expect(texts(await agent({ user: 'kim' }).recall('delivery'))).toEqual([text])
  })
})
