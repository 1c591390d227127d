// A move, a late correction and an erasure, asked about on both clocks.
import assert from 'node:assert/strict'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { open } from 'asknown'

let today = '2026-10-01'
const location = await mkdtemp(join(tmpdir(), 'asknown-move-'))
const store = await open({ location, clock: () => new Date(today) })
const memory = store.as({ actor: 'app', role: 'owner', scope: { user: 'alice' } })

const livesIn = (city) => ({
  text: `I live in ${city}`,
  claims: [{ key: 'home.city', value: city }],
})

async function ask(question, times, expected) {
  const { value, status } = await memory.fact('home.city', times)
  console.log(`${question} ${value ?? status}`)
  assert.equal(value ?? status, expected)
}

await memory.remember(livesIn('Hangzhou'))
today = '2026-10-05'
const move = await memory.remember(livesIn('Shanghai'))
await ask('Where does she live?', {}, 'Shanghai')

today = '2026-10-20'
console.log('\nOn 20 October we learn that she moved only on the 8th.')
const corrected = await memory.correct(move.id, { ...livesIn('Shanghai'), validFrom: '2026-10-08' })
const sixth = { validAt: '2026-10-06' }
await ask('Where did she live on the 6th?', sixth, 'Hangzhou')
await ask('What did we think of that on the 15th?', { ...sixth, knownAt: '2026-10-15' }, 'Shanghai')

console.log('\nShe has her new home erased, in both tellings.')
await memory.forget({ ids: [move.id, corrected.id] })
await ask('Where does she live?', {}, 'unknown')
await ask('What did we think on the 15th?', { knownAt: '2026-10-15' }, 'unknown')
await ask('Where did she live on the 2nd?', { validAt: '2026-10-02' }, 'Hangzhou')

await store.close()
await rm(location, { recursive: true })
