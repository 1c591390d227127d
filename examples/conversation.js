// From a raw conversation to a profile, a correction and an erasure.
import assert from 'node:assert/strict'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { open } from 'asknown'

const location = await mkdtemp(join(tmpdir(), 'asknown-conversation-'))
const store = await open({ location })
const memory = store.as({ actor: 'app', role: 'owner', scope: { user: 'alice' } })

async function profile(heading, options) {
  const lines = (await memory.profile(undefined, options)).blocks.flatMap((block) => block.lines)
  console.log(`\n${heading}`)
  for (const { text, origin, cites } of lines) console.log(`  ${text}  (${origin}, ${cites})`)
  // A lasting statement, such as the one about her sister, is a line with no fact.
  return Object.fromEntries(lines.flatMap(({ fact }) => (fact ? [[fact.key, fact.value]] : [])))
}

const messages = [
  { role: 'system', content: 'You are a travel assistant.' },
  { role: 'user', content: "Hi, I'm Alice. I've lived in Lyon since 2019, and I love hiking." },
  { role: 'assistant', content: 'Hello Alice! Where would you like to go?' },
  { role: 'user', content: 'My sister lives in Oslo. If I lived in Rome, would it be closer?' },
]
await memory.capture(messages, { thread: 'trip' })

// The whole conversation is sent again, and only the new turn is stored.
messages.push({ role: 'user', content: 'By the way, I work at Acme. I hate night trains.' })
const { ids, stored, known } = await memory.capture(messages, { thread: 'trip' })
assert.deepEqual({ stored, known }, { stored: 1, known: 3 })
await store.ready()

const said = { name: 'Alice', 'home.city': 'Lyon', likes: ['hiking'] }
assert.deepEqual(await profile('From the conversation:'), {
  ...said,
  'work.employer': 'Acme',
  dislikes: ['night trains'],
})

// Each fact rests on a quote, and that on a turn.
const [quote] = (await memory.fact('home.city')).evidence
const { text, cites, recordedAt } = await memory.why(quote)
console.log(`\n"${text}" is from: "${cites[0].text}"`)

await memory.correct(quote, {
  text: 'Alice lives in Villeurbanne, next to Lyon',
  claims: [{ key: 'home.city', value: 'Villeurbanne' }],
})
assert.equal((await profile('After the correction:'))['home.city'], 'Villeurbanne')
assert.equal((await memory.fact('home.city', { knownAt: recordedAt })).value, 'Lyon')

const { erased, derived } = await memory.forget({ ids })
assert.deepEqual({ erased, derived }, { erased: 3, derived: 2 })
assert.deepEqual(await profile('After the last turn is erased:'), {
  ...said,
  'home.city': 'Villeurbanne',
})
assert.equal((await memory.capture(messages, { thread: 'trip' })).erased, 1)

await store.close()
await rm(location, { recursive: true })
