// Writes memories one by one, and prints the id of each once it is acknowledged.
import { writeSync } from 'node:fs'
import { open } from 'asknown'

const [location, name, count] = process.argv.slice(2)
const store = await open({ location })
const memory = store.as({ actor: name, role: 'agent' })
for (let n = 0; n < Number(count); n++) {
  const { id } = await memory.remember(`note ${n} from ${name}`)
  writeSync(1, `${id}\n`)
}
await store.close()
