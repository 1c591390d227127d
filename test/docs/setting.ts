import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { generateIdentity, identityToRecipient } from 'age-encryption'
import { strToU8, zipSync } from 'fflate'
import { inject } from 'vitest'
import { BIN } from '../support/cli.ts'
import { mockProvider } from '../support/models.ts'
import { freePort } from '../support/postgres-server.ts'
import { repository } from '../support/repository.ts'
import { serverOf } from '../support/server.ts'
import { openStore, postgresAddress, settableClock } from '../support/store.ts'

export const ROOT = join(import.meta.dirname, '../..')
const SECRET = 'a secret for the docs'

const said = { author: { role: 'user' }, content: { content_type: 'text', parts: ['Hello there'] } }
const CHATS = [{ id: 'c', current_node: 'a', mapping: { a: { id: 'a', message: said } } }]

/** The store, files and servers that the docs' snippets speak of. */
export async function setting() {
  const identity = await generateIdentity()
  const repo = repository({
    'src/auth/jwt.ts': 'export const LIFETIME = 3600\nexport function verify() {}\n',
    'CLAUDE.md': '# Notes\n\nWe use pnpm.\n',
    'chatgpt-export.zip': zipSync({ 'conversations.json': strToU8(JSON.stringify(CHATS)) }),
    'key.txt': identity,
  })
  const { cli, root } = repo
  cli.folder('.claude')
  symlinkSync(ROOT, join(cli.folder('node_modules'), 'asknown'))
  symlinkSync(BIN, join(cli.folder('bin'), 'asknown'))

  const clock = settableClock('2026-01-01')
  const opened = await openStore({ location: cli.store, clock })
  const checked = opened.store.as({
    actor: 'app',
    role: 'owner',
    scope: { user: 'alice' },
    checkout: root,
  })
  const { id } = await checked.remember({ text: 'Tokens expire', anchors: ['src/auth/jwt.ts'] })
  await fill(opened, clock)
  const terms = {
    actor: 'app',
    role: 'owner',
    narrow: ['user', 'project'],
    expiresAt: '2100-01-01',
  }
  const { token, id: tokenId } = await opened.owner().tokens.create(terms)
  const { url } = await serverOf(opened.store)
  const provider = await mockProvider(() => ({ status: 503, body: {} }))
  const database = inject('engine') === 'postgres' && postgresAddress()
  const port = await freePort()

  const standIns = {
    'asknown_…': token,
    'age1…': await identityToRecipient(identity),
    'ASKNOWN_SECRET=…': `ASKNOWN_SECRET='${SECRET}'`,
    m4k2x9w7q1z8c3vb: id,
    ' ID': ` ${id}`,
    t4k2x9w7q1z8c3vb: tokenId,
    '/elsewhere': cli.folder('elsewhere'),
    'https://memory.example.com': url,
    'http://127.0.0.1:8473': `http://127.0.0.1:${port}`,
    'http://localhost:11434': provider.url,
    'https://api.anthropic.com': provider.url,
    'copy postgres://app@db/shop --store ~/memory': `copy ${database.location} --to-schema ${database.schema}`,
    "'postgres://app@db/shop'": `'${database.location}', schema: '${database.schema}_2'`,
  }
  const env = {
    ...cli.env,
    PATH: `${cli.folder('bin')}:${cli.env.PATH}`,
    TOKEN: token,
    MEMORY_SECRET: SECRET,
    DATABASE_URL: cli.store,
    SNIPPET_GIVEN: JSON.stringify({ id, token, url }),
  }
  return { cwd: root, env, port, standIns }
}

async function fill({ owner, agent }, clock) {
  const alice = owner({ user: 'alice' })
  await alice.rememberAll(['We deploy on Fridays', 'We deploy from main', 'To deploy, ask Ops'])
  await alice.pages.define('customer', { blocks: [{ id: 'who', type: 'profile' }] })
  await owner({ user: 'u-81' }).remember('Pays by card')
  const release = { task: 'Release the API', steps: ['Tag main', 'Run the smoke tests'] }
  for (const day of [1, 2, 3, 4]) {
    clock.set(`2026-02-0${day}`)
    await alice.episodes.record({ ...release, outcome: 'success' })
    const claims = [{ key: 'seat', value: 'aisle' }]
    await alice.remember({ text: `Booked trip ${day}`, kind: 'event', thread: `t${day}`, claims })
  }
  clock.set(new Date())
  await agent({ user: 'alice' }, 'web-agent').remember({ text: 'Use tabs', propose: true })
}
