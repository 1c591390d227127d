import {
  Client,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from '@modelcontextprotocol/client'
import { expect, it, onTestFinished } from 'vitest'
import { provider } from '../support/jwt.ts'
import { authorizationServer, clientSession } from '../support/oauth.ts'
import { bearing, openServer } from '../support/server.ts'

const ROLES = { 'memory:read': 'reader', 'memory:write': 'agent', 'memory:admin': 'owner' }
const BY_SCOPE = { claims: { role: 'scope' }, roles: ROLES }

/** The official client, which has been turned away once and has signed in. */
async function signedIn(scope) {
  const server = await openServer({
    jwt: { ...(await authorizationServer(Object.keys(ROLES))), ...BY_SCOPE },
  })
  // A client that registers itself may have only the scope that it was first told of.
  const session = clientSession(scope && { client_id: 'known' })
  const connecting = () => {
    const transport = new StreamableHTTPClientTransport(new URL(`${server.url}/mcp`), {
      authProvider: session,
    })
    const client = new Client({ name: 'test', version: '1' })
    onTestFinished(() => client.close())
    return { transport, client, connected: client.connect(transport) }
  }
  const first = connecting()
  await expect(first.connected).rejects.toBeInstanceOf(UnauthorizedError)
  await first.transport.finishAuth(await session.signIn(scope))
  const { transport, client, connected } = connecting()
  await connected
  const call = async (name, input) =>
    (await client.callTool({ name, arguments: input })).content[0].text
  return { ...server, session, transport, call }
}

it('tells a client which scope to ask for, and serves it as the user who signed in', async () => {
  const { session, call, owner } = await signedIn()
  expect(session.askedScope()).toBe('memory:write')
  const { id } = JSON.parse(await call('remember', { text: 'We deploy on Fridays' }))
  expect(await owner().get(id)).toMatchObject({ actor: 'alice', scope: { user: 'alice' } })
})

it('has a client with a scope that only reads ask for more when a tool writes', async () => {
  const { session, transport, call, owner } = await signedIn('memory:read')
  await owner().remember('We deploy on Fridays')
  expect(await call('recall', { query: 'deploy' })).toContain('Fridays')
  await expect(call('remember', { text: 'We test first' })).rejects.toBeInstanceOf(
    UnauthorizedError,
  )
  expect((await owner().audit.list({ action: 'remember', refused: true })).items).toHaveLength(1)
  await transport.finishAuth(await session.signIn())
  const { id } = JSON.parse(await call('remember', { text: 'We test first' }))
  expect((await owner().get(id)).text).toBe('We test first')
})

it('answers 403 insufficient_scope to a valid JWT, and names the least scope that will do', async () => {
  const { settings, sign } = provider()
  const { post, url } = await openServer({ jwt: { ...settings, ...BY_SCOPE } })
  const answerTo = async (scope, path, body) => {
    const { status, headers } = await post(path, body, bearing(await sign({ sub: 'alice', scope })))
    return [status, headers.get('WWW-Authenticate')]
  }
  const asking = (scope) => [
    403,
    `Bearer error="insufficient_scope", scope="${scope}", resource_metadata="${url}/.well-known/oauth-protected-resource/mcp"`,
  ]
  expect(await answerTo('openid', '/mcp', {})).toEqual(asking('memory:write'))
  expect(await answerTo('memory:read', '/v1/remember', { text: 'x' })).toEqual(
    asking('memory:write'),
  )
  expect(await answerTo('memory:write', '/v1/upkeep', {})).toEqual(asking('memory:admin'))
})

it.each([
  [BY_SCOPE, Object.keys(ROLES)],
  [{ scopes: ['api://memory/use'] }, ['api://memory/use']],
  [{}, undefined],
])('names the scopes of %j', async (more, scopes) => {
  const { url } = await openServer({ jwt: { ...provider().settings, ...more } })
  const metadata = await (await fetch(`${url}/.well-known/oauth-protected-resource/mcp`)).json()
  expect(metadata.scopes_supported).toEqual(scopes)
})

it.each([
  [{ aud: undefined, client_id: 'asknown' }, 200],
  [{ aud: undefined, client_id: 'another' }, 401],
  [{ aud: undefined }, 401],
  [{ aud: 'another', client_id: 'asknown' }, 401],
])(
  "takes Cognito's client for the audience only where there is none: %j",
  async (claims, status) => {
    const { settings, sign } = provider()
    const { post } = await openServer({ jwt: { ...settings, claims: { role: 'cognito:groups' } } })
    const token = await sign({
      sub: 'alice',
      token_use: 'access',
      'cognito:groups': ['agent'],
      ...claims,
    })
    expect((await post('/v1/recall', { query: 'x' }, bearing(token))).status).toBe(status)
  },
)
