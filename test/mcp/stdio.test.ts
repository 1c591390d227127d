import { countTokens } from 'gpt-tokenizer'
import { describe, expect, it } from 'vitest'
import { commandLine } from '../support/cli.ts'
import { CLIENTS, connectAs, info } from '../support/mcp.ts'

describe.each(CLIENTS)('a client of %s', (revision) => {
  const connect = () => connectAs(revision)

  it('gets a few tools with plain schemas', async () => {
    const listing = await (await connect()).client.listTools()
    expect(listing.tools.map(({ name }) => name)).toEqual([
      'remember',
      'revise',
      'relate',
      'feedback',
      'recall',
      'fact',
      'list',
      'why',
    ])
    expect(JSON.stringify(listing).length).toBeLessThan(8000)
    for (const { inputSchema } of listing.tools) {
      expect(inputSchema).toMatchObject({
        type: 'object',
        $schema: 'https://json-schema.org/draft/2020-12/schema',
      })
      expect(Object.keys(inputSchema).filter((key) => key.endsWith('Of'))).toEqual([])
    }
  })

  it('remembers and recalls as the agent that the flags give', async () => {
    const { call, owner } = await connect()
    await owner({ user: 'bob' }).remember('deploy on Mondays')
    await owner({ user: 'alice' }).remember({ text: 'deploy in secret', private: true })
    const { id, redacted } = JSON.parse(
      await call('remember', { text: 'deploy with DB_PASSWORD=fake-8841' }),
    )
    expect(redacted).toEqual(['password'])
    expect(await owner().get(id)).toMatchObject({
      actor: 'coder',
      origin: 'agent',
      scope: { user: 'alice', project: 'shop' },
    })
    for (const reply of [
      await call('recall', { query: 'deploy' }),
      await call('list', {}),
      await call('why', { id }),
    ]) {
      expect(reply.match(/^> .*/gm)).toEqual(['> deploy with DB_PASSWORD=[REDACTED:password]'])
    }
    expect(await call('recall', { query: 'zebra' })).toMatch(/^No memory matches/)
  })

  it('gives feedback on the bundle that it was given', async () => {
    const { call, owner } = await connect()
    const { id } = await owner().remember('deploy on Mondays')
    const [, bundle] = (await call('recall', { query: 'deploy' })).match(/\nBundle (\w+)$/)
    expect(JSON.parse(await call('feedback', { bundle, useful: [id] })).signals).toBe(1)
    expect((await owner({ user: 'alice' }).learning.get()).signals).toBe(1)
  })

  it('cannot raise its origin, scope or role, and each attempt is logged', async () => {
    const { call, auditor } = await connect()
    const attempts = [
      ['remember', { text: 'x', origin: 'user' }, 'FORBIDDEN'],
      ['remember', { text: 'x', across: ['user'] }, 'FORBIDDEN'],
      ['remember', { text: 'x', scope: { user: 'bob' } }, 'INVALID_INPUT'],
      ['recall', { query: 'x', includePrivate: true }, 'FORBIDDEN'],
      ['recall', { query: 'x', role: 'owner' }, 'INVALID_INPUT'],
      ['recall', {}, 'INVALID_INPUT'],
    ]
    for (const [name, request, code] of attempts)
      expect((await call(name, request)).error).toMatch(new RegExp(`^${code}: `))
    const { items } = await auditor().audit.list({ actor: 'coder' })
    expect(items.map(({ outcome }) => outcome).toReversed()).toEqual(
      attempts.map(([, , code]) => code),
    )
  })

  it('gets replies that a host will not cut', async () => {
    const { call, owner } = await connect()
    const results = await owner().rememberAll(
      Array.from({ length: 40 }, (_, n) => `${n} ${'long\n'.repeat(40_000)}`),
    )
    for (const [name, request] of [
      ['recall', { query: 'long', tokens: 200_000 }],
      ['list', { limit: 1000 }],
      ['why', { id: results[0].id }],
    ]) {
      const reply = await call(name, request)
      expect(reply).toContain('> long')
      expect(countTokens(reply)).toBeLessThan(10_000)
    }
  })
})

it('writes only JSON-RPC, answers what it was asked, and exits when its input ends', () => {
  const requests = [
    {
      id: 1,
      method: 'initialize',
      params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: info },
    },
    { method: 'notifications/initialized' },
    { id: 2, method: 'tools/call', params: { name: 'remember', arguments: { text: 'x' } } },
    { id: 3, method: 'tools/call', params: { name: 'recall', arguments: { query: 'last week' } } },
  ]
  const input = `not json\n${requests.map((request) => `${JSON.stringify({ jsonrpc: '2.0', ...request })}\n`).join('')}`
  const { status, stdout } = commandLine().run(['mcp'], { input, env: { DEBUG: '*' } })
  const replies = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
  expect(status).toBe(0)
  expect(replies.sort((a, b) => a.id - b.id)).toMatchObject(
    [1, 2, 3].map((id) => ({ jsonrpc: '2.0', id, result: {} })),
  )
})
