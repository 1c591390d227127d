// A preference with a condition and an exception.
import assert from 'node:assert/strict'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { open } from 'asknown'

const location = await mkdtemp(join(tmpdir(), 'asknown-preference-'))
const store = await open({ location })
const memory = store.as({ actor: 'app', role: 'owner', scope: { user: 'alice' } })

const key = 'reply.language'
await memory.remember({ text: 'Answer me in English', claims: [{ key, value: 'English' }] })
await memory.remember({
  text: 'For the shop, answer in Chinese, except on holidays',
  claims: [{ key, value: 'Chinese', when: { project: 'shop' }, unless: { holiday: true } }],
})

async function ask(context, expected) {
  const { value, missing } = await memory.fact(key, { context })
  const answer = value ?? `it depends on ${missing.join(' and ')}`
  console.log(`${JSON.stringify(context)}: ${answer}`)
  assert.equal(answer, expected)
}

await ask({ project: 'shop', holiday: false }, 'Chinese')
await ask({ project: 'shop', holiday: true }, 'English')
await ask({ project: 'blog' }, 'English')
await ask({ project: 'shop' }, 'it depends on holiday')

const context = { project: 'shop', holiday: false }
console.log(`\n${(await memory.recall('which language?', { context })).text}`)

await store.close()
await rm(location, { recursive: true })
