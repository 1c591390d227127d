// Opens the store at the address in its argument, uses its keys in every way, and prints what it found.
import process from 'node:process'
import { open, verifyReceipt } from 'asknown'
import { connect } from 'asknown/client'
import { createHandler } from 'asknown/server'

const { token, checkpoint, ...address } = JSON.parse(process.argv[2])
const store = await open(address)
const handler = createHandler(store, { log() {} })
const fetch = (url, init) => handler(new Request(url, init))
const memory = connect({ url: 'http://localhost', token, fetch })

await memory.remember('note from elsewhere')
const found = {
  texts: (await memory.recall('note')).items.map(({ text }) => text).sort(),
  verifies: (await memory.audit.verify({ checkpoint, deep: true })).ok,
  isSigned: verifyReceipt(await memory.person.erase('alice'), { key: checkpoint.key }),
}
await handler.close()
await store.close()
console.log(JSON.stringify(found))
