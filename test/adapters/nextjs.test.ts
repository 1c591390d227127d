import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { promisify } from 'node:util'
import { SignJWT } from 'jose'
import { expect, inject, it, onTestFinished, vi } from 'vitest'
import { freePort, sql } from '../support/postgres-server.ts'
import { openStore, scratchFolder } from '../support/store.ts'
import { PIECES, REPLY, Script } from './frameworks/script.ts'

const ROOT = join(import.meta.dirname, '../..')
const SECRET = 'a secret for tests, of enough letters'

const run = (cwd, program, ...args) =>
  promisify(execFile)(program, args, { cwd }).catch(({ stdout, stderr }) =>
    expect.fail(stdout + stderr),
  )

/** The example, with the packed package installed in it. `next build` checks its types. */
async function builtExample() {
  const folder = scratchFolder()
  cpSync(join(ROOT, 'examples/nextjs'), folder, { recursive: true })
  const packed = join(folder, 'packed')
  for (const part of ['package.json', 'dist'])
    cpSync(join(ROOT, part), join(packed, part), { recursive: true })
  await run(packed, 'npm', 'pkg', 'delete', 'scripts')
  await run(folder, 'npm', 'install', '--ignore-scripts', '--install-links', './packed')
  await run(folder, 'npm', 'run', 'build')
  return folder
}

/** An OpenAI-compatible endpoint that streams the script's reply. */
async function modelServer(script) {
  const server = createServer(async (request, response) => {
    script.next((await json(request)).messages)
    const choices = [
      ...PIECES.map((content) => ({ delta: { content } })),
      { delta: {}, finish_reason: 'stop' },
    ]
    const events = choices.map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`)
    response
      .writeHead(200, { 'Content-Type': 'text/event-stream' })
      .end(`${events.join('')}data: [DONE]\n\n`)
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => server.close())
  return `http://127.0.0.1:${server.address().port}/v1`
}

async function started(folder, settings) {
  const port = String(await freePort())
  const next = spawn(
    'node_modules/.bin/next',
    ['start', '--hostname', '127.0.0.1', '--port', port],
    {
      cwd: folder,
      env: { ...process.env, ...settings },
      stdio: ['ignore', 'ignore', 'inherit'],
    },
  )
  onTestFinished(() => next.kill('SIGKILL'))
  const url = `http://127.0.0.1:${port}/api/chat`
  await vi.waitFor(() => fetch(url), { timeout: 120_000, interval: 200 })
  return url
}

it('serves each signed-in user from their own memory, on PostgreSQL', async ({ skip }) => {
  skip(!inject('postgres'), 'there is no PostgreSQL')
  const location = inject('postgres')
  onTestFinished(() =>
    sql(location, 'drop schema if exists asknown, asknown_audit, asknown_learn cascade'),
  )
  const script = new Script()
  const url = await started(await builtExample(), {
    ...{ DATABASE_URL: location, ASKNOWN_SECRET: SECRET, SESSION_SECRET: SECRET },
    ...{ MODEL_URL: await modelServer(script), MODEL: 'scripted' },
  })
  const send = async (sub, method, body, key = SECRET) => {
    const token = await new SignJWT({ sub })
      .setProtectedHeader({ alg: 'HS256' })
      .sign(Buffer.from(key))
    return fetch(url, {
      method,
      headers: { Cookie: `session=${token}` },
      body: JSON.stringify(body),
    })
  }
  const promptFor = async (user, thread, content) => {
    const body = { thread, messages: [{ role: 'user', content }], user: 'alice' }
    expect(await (await send(user, 'POST', body)).text()).toBe(REPLY)
    return script.last
  }

  await promptFor('alice', 'one', 'I live in Lyon.')
  expect(await promptFor('alice', 'two', 'Where do I live?')).toContain('> I live in Lyon.')
  expect(await promptFor('bob', 'two', 'Where do I live?')).not.toContain('Lyon')
  const alice = (await openStore({ location, secret: SECRET, background: false })).reader({
    user: 'alice',
  })
  await expect
    .poll(() => alice.fact('home.city'), { timeout: 60_000 })
    .toMatchObject({ value: 'Lyon' })

  expect((await send('alice', 'DELETE', undefined, 'forged')).status).toBe(401)
  expect((await send('alice', 'POST', { messages: [] })).status).toBe(400)
  expect(await (await send('alice', 'DELETE')).json()).toMatchObject({ erased: 5 })
  expect(await promptFor('alice', 'three', 'Where do I live?')).not.toContain('Lyon')
})
