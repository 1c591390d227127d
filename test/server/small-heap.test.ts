import { randomBytes } from 'node:crypto'
import { expect, it } from 'vitest'
import { bearing, spawnServer } from '../support/server.ts'
import { openStore } from '../support/store.ts'

const times = (length, make) => Array.from({ length }, (_, at) => make(at))
const hex = (bytes) => randomBytes(bytes).toString('hex')
const logLine = (at) =>
  `10.0.${at % 256}.${at % 251} - - "GET /api/${hex(4)}/${hex(3)}?q=${hex(3)} HTTP/1.1" 200 ${at}`
const ideographs = (length) =>
  String.fromCharCode(...times(length, () => 0x4e00 + Math.random() * 5000))

const logs = () => times(60, () => times(4000, logLine).join('\n').slice(0, 250_000))
const records = (count) =>
  times(count, () => ({
    text: hex(4),
    claims: times(20, (key) => ({ subject: hex(3), key: `k${key}`, value: hex(3) })),
  }))

/** Sends each batch from a tenant of its own, all at once, and gives the statuses. The server must live. */
async function statusesOf(batches) {
  const { owner, location } = await openStore()
  const tokens = await Promise.all(
    batches.map((_, at) =>
      owner({ tenant: `t${at}` }).tokens.create({ actor: 'app', role: 'owner' }),
    ),
  )
  const { url } = await spawnServer({
    ASKNOWN_STORE: location,
    NODE_OPTIONS: '--max-old-space-size=512',
  })
  const answers = await Promise.all(
    batches.map((inputs, at) =>
      fetch(`${url}/v1/rememberAll`, {
        method: 'POST',
        body: JSON.stringify({ inputs }),
        headers: bearing(tokens[at].token),
      }),
    ),
  )
  expect((await fetch(`${url}/readyz`)).status).toBe(200)
  return answers.map(({ status }) => status)
}

it.each([
  ['60 access logs', logs, 200],
  [
    'texts in which no two characters come together twice',
    () => times(40, () => ideographs(80_000)),
    200,
  ],
  ['10,000 records with 20 claims each', () => records(10_000), 413],
])('answers a batch of %s in a heap of 512 MB', async (_, batch, status) => {
  expect(await statusesOf([batch()])).toEqual([status])
})

it('takes what fits of many large batches at once, and has the others try again', async () => {
  const statuses = await statusesOf(times(8, (at) => (at % 2 ? logs() : records(1500))))
  expect(new Set(statuses)).toEqual(new Set([200, 429]))
})
