// Writes memories one by one, and prints the id of each once it is acknowledged.
import { writeSync } from 'node:fs'
import { open } from 'asknown'

const { address, name, count, tenant = 'default' } = JSON.parse(process.argv[2])
const store = await open(address)
const memory = store.as({ actor: name, role: 'agent', scope: { tenant } })
for (let n = 0; n < count; n++) {
  const { id } = await memory.remember(`note ${n} from ${name}`)
  writeSync(1, `${id}\n`)
}
await store.close()
