import { readFileSync } from 'node:fs'
import { expect, it, vi } from 'vitest'
import { connect } from '../../src/client.ts'
import { openServer } from '../support/server.ts'
import { failure, texts } from '../support/store.ts'

const url = 'https://memory.example.com'

it('is built with no import but its own files and the API of OpenTelemetry', () => {
  const importsOf = (file) => {
    const code = readFileSync(new URL(`../../dist/${file}`, import.meta.url), 'utf8')
    const names = [...code.matchAll(/(?:from |(?<!")import ?\(?)"(.*?)"/g)].map(([, name]) => name)
    return names.flatMap((name) => (name.startsWith('./') ? importsOf(name) : name))
  }
  expect(new Set(importsOf('client.js'))).toEqual(new Set(['@opentelemetry/api']))
  expect(importsOf('server.js')).toContain('hono')
})

it('tries again when an answer is lost, and the write is made once', async () => {
  const { client, owner } = await openServer()
  const flaky = vi.fn(fetch).mockImplementationOnce(async (...request) => {
    await fetch(...request)
    return new Response('<h1>Bad gateway</h1>', { status: 502 })
  })
  const memory = await client({}, { fetch: flaky, retries: 1 })
  expect(await memory.remember({ text: 'Hello', kind: 'turn' })).toMatchObject({
    outcome: 'stored',
  })
  expect(flaky).toHaveBeenCalledTimes(2)
  expect(texts(await owner().list())).toEqual(['Hello'])
})

it.each([
  ['a page in place of a result', () => new Response('<h1>Sign in</h1>'), 'HTTP 200'],
  ['a redirect', () => Response.redirect('https://elsewhere.example'), 'HTTP 302'],
  ['no connection', () => Promise.reject(new TypeError('fetch failed')), 'did not answer'],
  [
    'no answer',
    (_, { signal }) => new Promise((_, fail) => signal.addEventListener('abort', fail)),
    'in 20 ms',
  ],
])('names the cause of %s', async (_, fetch, cause) => {
  const memory = connect({ url, token: 't', fetch, retries: 0, timeout: 20 })
  expect(await failure(memory.list(), 'UNAVAILABLE')).toContain(cause)
})

it.each([
  [{ url: 'memory.example.com' }, 'url'],
  [{ url: 'https://me:canary@memory.example.com' }, 'url'],
  [{ token: undefined }, 'token'],
  [{ token: 'two\nlines' }, 'token'],
  [{ scope: undefined }, 'scope'],
  [{ scope: { user: undefined } }, 'scope.user'],
  [{ scope: { user: '\ud800' } }, 'scope.user'],
  [{ user: 'alice' }, 'unknown field "user"'],
])('refuses the options %o', async (options, cause) => {
  const connecting = (async () => connect({ url, token: 't', ...options }))()
  expect(await failure(connecting, 'INVALID_INPUT')).toMatch(new RegExp(`^${cause}(?!.*canary)`))
})

it('lets nothing that JSON would drop widen a call', async () => {
  const { client } = await openServer()
  const memory = await client()
  const calls = [
    memory.forget({ scope: { project: 'shop', user: undefined } }),
    memory.policy.add('all', { effect: 'deny', actions: ['read'], scope: undefined }),
    memory.list({ metadata: { customer: undefined } }),
    memory.list({ metadata: { customer: Number.NaN } }),
    memory.list({ metadata: new Map([['customer', 1]]) }),
    memory.list({ since: new Date('never') }),
    memory.list({ actor: () => 'me' }),
  ]
  await Promise.all(calls.map((call) => failure(call, 'INVALID_INPUT')))
})
