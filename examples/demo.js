import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { open } from 'asknown'

const location = await mkdtemp(join(tmpdir(), 'asknown-demo-'))
const store = await open({ location })
const scope = { user: 'alice' }
const app = store.as({ actor: 'app', role: 'owner', scope })
const assistant = store.as({ actor: 'assistant', role: 'agent', scope })

const said = await app.remember({ text: 'Alice is allergic to peanuts', importance: 5 })
await app.remember({ text: 'Alice prefers a window seat', kind: 'preference' })
await assistant.remember({ text: 'Order meals without peanuts on flights', cites: [said.id] })

console.log('What the assistant recalls for "Which meals is she allergic to?":\n')
console.log((await assistant.recall('Which meals is she allergic to?')).text)

const receipt = await app.forget({ ids: [said.id] })
console.log(`\nErasing the allergy erased ${receipt.erased} memories: it, and what cited it.`)
console.log(`Memories of peanuts left: ${(await assistant.recall('peanuts')).items.length}`)

const { ok, size } = await app.audit.verify()
console.log(`The audit log has ${size} events, and ${ok ? 'verifies' : 'does not verify'}.`)

await store.close()
await rm(location, { recursive: true })
