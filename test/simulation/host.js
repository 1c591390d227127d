// A process with a store open, which makes the calls that its parent sends.

import { subscribe } from 'node:diagnostics_channel'
import { writeSync } from 'node:fs'
import { archiveAudit, backup, open, restore, rotateSecret, rotateSigningKey, scrub } from 'asknown'
import * as faults from './faults.js'

const address = JSON.parse(process.argv[2])
let request
let store
let sent = []

if (address.schema) faults.watchPostgres()
else {
  faults.watchSqlite()
  subscribe('net.client.socket', () => sent.push('a connection'))
}

// The machine's own clock, so that the store doubts it as it would a real one.
Date.now = () => request.now

const embedder = {
  name: 'lengths',
  local: false,
  embed(texts) {
    sent.push(...texts)
    if (request.embedderIsDown) throw new Error('The provider is down.')
    return texts.map((text) => [1, text.length % 3, text.length % 5])
  },
}

const OF_THE_STORE = {
  backup: (file) => backup({ ...address, file }),
  restore: (file) => restore({ ...address, file }),
  archive: (folder) => archiveAudit({ ...address, folder, keepDays: 0 }),
  scrub: () => scrub(address),
  rotateSecret: () => rotateSecret(address),
  rotateSigningKey: () => rotateSigningKey(address),
  work: () => store.work(),
  close: () => store.close(),
}

/** Makes them all at once. Each answer is written out as it comes, so that a kill loses none that was given. */
function carryOutAll(calls) {
  const tell = (at) => (answer) => writeSync(1, `${JSON.stringify({ at, ...answer })}\n`)
  return Promise.all(calls.map((call, at) => answerTo(carryOut(call)).then(tell(at))))
}

function answerTo(call) {
  return call.then(
    (result) => ({ result }),
    ({ name, code, message, stack }) => ({
      error: name === 'AsknownError' ? { code, message } : { code: 'a defect', message: stack },
    }),
  )
}

async function carryOut({ caller, name, args, crowd }) {
  store ??= await open({ ...address, models: { embedder }, background: false })
  if (crowd) return carryOutAll(crowd)
  if (!caller) return OF_THE_STORE[name](...args)
  return name.split('.').reduce((group, member) => group[member], store.as(caller))(...args)
}

process.on('message', async (message) => {
  request = message
  sent = []
  faults.begin(request.fault)
  const answer = await answerTo(carryOut(request))
  process.send({ ...answer, sent, struck: faults.end() })
})
