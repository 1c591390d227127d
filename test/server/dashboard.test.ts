import { expect, it, onTestFinished } from 'vitest'
import { bearer } from '../../src/model/credential.ts'
import { handlerWithLinks } from '../../src/surfaces/http/handler.ts'
import { SignInLinks } from '../../src/surfaces/http/links.ts'
import { bearing } from '../support/server.ts'
import { openStore } from '../support/store.ts'

const URL = 'http://127.0.0.1:8470'

async function withLinks() {
  const time = { now: 0 }
  const links = new SignInLinks(
    { bearer: bearer.parse({ actor: 'me', role: 'owner' }) },
    () => time.now,
  )
  const handler = handlerWithLinks((await openStore()).store, { log() {} }, links)
  onTestFinished(handler.close)
  const send = (path, init) => handler(new Request(URL + path, init))
  const newCode = () => links.linkTo(URL).split('code=')[1]
  const redeem = (code, headers) =>
    send('/v1/sign-in', { method: 'POST', body: JSON.stringify({ code }), headers })
  return { time, send, newCode, redeem }
}

it('a code works once, for ten minutes, and is no token itself', async () => {
  const { time, send, newCode, redeem } = await withLinks()
  const [code, late] = [newCode(), newCode()]
  expect((await send('/v1/identity', { headers: bearing(code) })).status).toBe(401)
  time.now = 599_999
  const { token } = await (await redeem(code)).json()
  expect((await redeem(code)).status).toBe(401)
  time.now = 600_000
  expect((await redeem(late)).status).toBe(401)
  expect(await (await send('/v1/identity', { headers: bearing(token) })).json()).toMatchObject({
    actor: 'me',
  })
})

it('another site can neither sign in, nor call, nor frame it', async () => {
  const { send, newCode, redeem } = await withLinks()
  const code = newCode()
  for (const foreign of [
    { Origin: 'http://127.0.0.1:9' },
    { Origin: 'null' },
    { Host: 'rebound.example' },
  ])
    expect((await redeem(code, foreign)).status).toBe(403)
  const answer = await redeem(code)
  expect(answer.headers.get('Set-Cookie')).toBeNull()
  const headers = bearing((await answer.json()).token, { Origin: 'https://other.example' })
  expect((await send('/v1/list', { method: 'POST', headers })).status).toBe(403)
  expect((await send('/')).headers.get('Content-Security-Policy')).toContain(
    "frame-ancestors 'none'",
  )
})

it('serves its own assets for caching, and no other file', async () => {
  const { send } = await withLinks()
  const [script] = /\/assets\/[^"]+\.js/.exec(await (await send('/')).text())
  const { headers } = await send(script)
  expect(headers.get('Content-Type')).toContain('javascript')
  expect(headers.get('Cache-Control')).toContain('immutable')
  for (const name of ['..%2F..%2F..%2Fpackage.json', 'none.js'])
    expect((await send(`/assets/${name}`)).status).toBe(404)
})
