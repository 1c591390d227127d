// The figures are those of the docs, and not taken from the code.

import { copyFileSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { getHeapStatistics } from 'node:v8'
import { describe, expect, it, onTestFinished } from 'vitest'
import { Outbox } from '../../src/outbox.ts'
import { repository } from '../support/repository.ts'
import { bearing, spawnServer } from '../support/server.ts'
import { failure, openStore, scratchFolder, tamper } from '../support/store.ts'

const KB = 1024
const MB = KB * KB

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at))
const fields = (count) => Object.fromEntries(times(count, (at) => [`f${at}`, at]))
const nested = (levels) => (levels === 0 ? 1 : [nested(levels - 1)])
/** So many bytes, in fewer characters. */
const bytes = (count) => `é${'x'.repeat(count - 2)}`
const words = (count) =>
  times(count, (at) => at.toString(36))
    .join(' ')
    .slice(0, count)
const notes = async (memory, count) =>
  (await memory.rememberAll(times(count, (at) => `Note ${count}-${at}`))).map(({ id }) => id)

const withField = (make) => (memory, size) => memory.remember({ text: 'A note', ...make(size) })
const withClaim = (make) =>
  withField((size) => ({ claims: [{ key: 'k', value: 1, ...make(size) }] }))
const episode = (make) => async (memory, size) =>
  memory.episodes.record({ task: 'A task', steps: ['A step'], ...(await make(size, memory)) })
const upToTheLimit = (add) => async (memory, count) => {
  for (let at = 0; at < count; at++) await add(memory, at)
}

const SIZES = [
  ['bytes of text', 256 * KB, (memory, size) => memory.remember(words(size))],
  ['bytes of text with no space', 256 * KB, (memory, size) => memory.remember(bytes(size))],
  ['bytes of a query', 16 * KB, (memory, size) => memory.recall(words(size))],
  ...['speaker', 'thread', 'idempotencyKey'].map((name) => [
    `bytes of a ${name}`,
    256,
    withField((size) => ({ [name]: bytes(size) })),
  ]),
  ['bytes of a tag', 256, withField((size) => ({ tags: [bytes(size)] }))],
  ['bytes of a name in metadata', 256, withField((size) => ({ metadata: { [bytes(size)]: 1 } }))],
  ['bytes of a value in metadata', 4 * KB, withField((size) => ({ metadata: { a: bytes(size) } }))],
  ['bytes of a ref', 4 * KB, withField((size) => ({ ref: bytes(size) }))],
  ['bytes of an anchor', KB, withField((size) => ({ anchors: [bytes(size)] }))],
  ['bytes of a subject', 256, withClaim((size) => ({ subject: bytes(size) }))],
  ['bytes of a key', 256, withClaim((size) => ({ key: bytes(size) }))],
  ['bytes of a value, as JSON', 4 * KB, withClaim((size) => ({ value: bytes(size - 2) }))],
  ['bytes of a condition', 4 * KB, withClaim((size) => ({ when: { a: bytes(size - 8) } }))],
  ['levels of a value', 8, withClaim((size) => ({ value: nested(size) }))],
  ['tags', 64, withField((size) => ({ tags: times(size, String) }))],
  ['fields of metadata', 64, withField((size) => ({ metadata: fields(size) }))],
  ['fields of a context', 64, (memory, size) => memory.fact('k', { context: fields(size) })],
  ['anchors', 32, withField((size) => ({ anchors: times(size, (at) => `file${at}`) }))],
  [
    'claims',
    64,
    withField((size) => ({ claims: times(size, (at) => ({ key: `k${at}`, value: 1 })) })),
  ],
  [
    'citations',
    1000,
    async (memory, size) => memory.remember({ text: 'A sum', cites: await notes(memory, size) }),
  ],
  ['memories in a batch', 10_000, notes],
  [
    'messages in a capture',
    10_000,
    (memory, size) =>
      memory.capture(
        times(size, (at) => ({ role: 'user', content: `Turn ${at}` })),
        { thread: 'chat' },
      ),
  ],
  [
    'ids to forget',
    10_000,
    async (memory, size) => {
      const ids = size > 10_000 ? Array(size).fill('m000000000000000') : await notes(memory, size)
      return memory.forget({ ids })
    },
  ],
  ['ids to list', 1000, async (memory, size) => memory.list({ ids: await notes(memory, size) })],
  [
    'texts in a prompt',
    1000,
    (memory, size) => memory.recall('a', { inPrompt: times(size, String) }),
  ],
  ['steps of an episode', 50, episode((size) => ({ steps: times(size, (at) => `Step ${at}`) }))],
  ['bytes of a step', 4 * KB, episode((size) => ({ steps: [bytes(size)] }))],
  [
    'memories that an episode used',
    200,
    episode(async (size, memory) => ({ used: await notes(memory, size) })),
  ],
  [
    'blocks of a template',
    50,
    (memory, size) =>
      memory.pages.define('page', {
        blocks: times(size, (at) => ({ id: `b${at}`, type: 'list' })),
      }),
  ],
  [
    'patterns of secrets',
    100,
    upToTheLimit((memory, at) => memory.patterns.add(`k${at}`, `K${at}-\\d`)),
  ],
]

const COUNTS = [
  ['items of a recall', 200, (memory, limit) => memory.recall('note', { limit })],
  ['tokens of a recall', 200_000, (memory, tokens) => memory.recall('note', { tokens })],
  ['tokens of a view', 200_000, (memory, tokens) => memory.topics({ tokens })],
  ['items of a page', 1000, (memory, limit) => memory.list({ limit })],
  ['items of the review queue', 200, (memory, limit) => memory.review.list({ limit })],
  ['actors of a page', 200, (memory, limit) => memory.actors.list({ limit })],
  [
    'steps of a walk',
    5,
    async (memory, depth) => memory.related((await notes(memory, 1))[0], { depth }),
  ],
  [
    'memories of a walk',
    200,
    async (memory, limit) => memory.related((await notes(memory, 1))[0], { limit }),
  ],
]

it('runs under a cap on memory', () => {
  expect(getHeapStatistics().heap_size_limit).toBeLessThan(512 * MB)
})

describe.each([
  ['TOO_LARGE', SIZES],
  ['INVALID_INPUT', COUNTS],
])('one more is %s', (code, limits) => {
  it.each(limits)('%s: %i', async (_, most, call) => {
    const memory = (await openStore({ background: false })).owner()
    await call(memory, most)
    await failure(call(memory, most + 1), code)
    expect((await memory.audit.verify({ deep: true })).ok).toBe(true)
  })
})

it('takes names of 256 bytes for a caller', async () => {
  const { owner } = await openStore()
  const named = (size) => ({ tenant: bytes(size), user: bytes(size), project: bytes(size) })
  await owner(named(256), bytes(256)).remember('A note')
  await failure((async () => owner(named(257)))(), 'TOO_LARGE')
  await failure((async () => owner({}, bytes(257)))(), 'TOO_LARGE')
})

it('takes 100 rules from one scope', async () => {
  const memory = (await openStore()).owner({ user: 'alice' })
  await upToTheLimit((_, at) => memory.holds.place(`case-${at}`))(memory, 100)
  await failure(memory.holds.place('another'), 'TOO_LARGE')
})

it('takes 10,000 rules in a tenant', async () => {
  const { owner, location } = await openStore()
  await owner().holds.place('first', { scope: { user: 'alice' } })
  tamper(
    location,
    'memory.db',
    `with recursive copies(n) as (select 2 union all select n + 1 from copies where n < 9999)
     insert into rules (tenant, id, revision, body)
     select tenant, id || n, -n, json_set(body, '$.id', id || n, '$.name', 'copy-' || n)
     from copies, rules`,
  )
  await owner().holds.place('last')
  await failure(owner().holds.place('another'), 'TOO_LARGE')
  await owner().holds.release('last')
  await owner().holds.place('another')
})

it('keeps 10,000 writes in an outbox', async () => {
  const folder = scratchFolder()
  const away = () => Promise.reject(new TypeError('fetch failed'))
  const outbox = new Outbox({ url: 'http://localhost', token: 'a', folder, fetch: away })
  onTestFinished(() => outbox.close())
  const memory = outbox.connect()
  await memory.remember('First')
  const waiting = (name = '') => join(folder, 'waiting', name)
  const [first] = readdirSync(waiting())
  for (let at = 2; at < 10_000; at++) copyFileSync(waiting(first), waiting(`${at}-${first}`))
  await memory.remember('Last')
  expect(await failure(memory.remember('Another'), 'UNAVAILABLE')).toContain('is full')
  expect(outbox.pending).toBe(10_000)
})

it('nests pages 4 deep', async () => {
  const memory = (await openStore()).owner()
  const define = (level) =>
    memory.pages.define(`p${level}`, {
      blocks: [
        { id: 'b', ...(level ? { type: 'page', name: `p${level - 1}` } : { type: 'list' }) },
      ],
    })
  await upToTheLimit((_, level) => define(level))(memory, 4)
  await failure(define(4), 'INVALID_INPUT')
})

describe('a result is whole at its bound, and cut after it', () => {
  const claiming = (memory, count, claim) =>
    memory.rememberAll(times(count, (at) => ({ text: `Claim ${at}`, claims: [claim(at)] })))

  const RESULTS = [
    [
      'ids of evidence',
      50,
      async (memory, size) => {
        await claiming(memory, size, () => ({ key: 'k', value: 1 }))
        return { shown: (await memory.fact('k')).evidence }
      },
    ],
    [
      'members of a fact',
      1000,
      async (memory, size) => {
        await memory.keys.define('k', { many: true })
        await claiming(memory, size, (value) => ({ key: 'k', value }))
        const { value, truncated = false } = await memory.fact('k')
        return { shown: value, truncated }
      },
    ],
    [
      'memories that cite one',
      100,
      async (memory, size) => {
        const cites = await notes(memory, 1)
        await memory.rememberAll(times(size, (at) => ({ text: `Sum ${at}`, cites })))
        const { citedBy, truncated } = await memory.why(cites[0])
        return { shown: citedBy, truncated }
      },
    ],
    [
      'lines of a view',
      1000,
      async (memory, size) => {
        await memory.rememberAll(times(size, (at) => ({ text: `N ${at}`, tags: [`t${at % 20}`] })))
        const blocks = times(20, (at) => ({
          id: `b${at}`,
          type: 'list',
          tags: [`t${at}`],
          limit: 100,
        }))
        await memory.pages.define('page', { blocks })
        const view = await memory.pages.get('page', { tokens: 200_000 })
        return { shown: view.blocks.flatMap(({ lines }) => lines), truncated: view.truncated }
      },
    ],
  ]

  it.each(RESULTS)('%s: %i', async (_, most, resultWith) => {
    for (const size of [most, most + 1]) {
      const { shown, truncated } = await resultWith((await openStore()).owner(), size)
      expect(shown).toHaveLength(most)
      if (truncated !== undefined) expect(truncated).toBe(size > most)
    }
  })
})

it('anchors to a file of 16 MB', async () => {
  const { root, write } = repository()
  const memory = (await openStore({ checkout: root })).owner()
  const anchorTo = (size) => {
    write('data.txt', 'x'.repeat(size))
    return memory.remember({ text: `It has ${size} bytes`, anchors: ['data.txt'] })
  }
  await anchorTo(16 * MB)
  await failure(anchorTo(16 * MB + 1), 'INVALID_INPUT')
})

it('reads memories of the greatest size in bounded pages and bundles', async () => {
  const memory = (await openStore()).owner()
  await memory.rememberAll(times(40, (at) => `Long ${at} ${'word '.repeat(52_000)}`))
  const { items, cursor } = await memory.list({ limit: 1000 })
  expect([items.length, cursor]).toEqual([32, expect.any(String)])
  const { tokens } = await memory.recall('long word', { limit: 200, tokens: 200_000 })
  expect(tokens).toBeLessThanOrEqual(200_000)
})

it.each([
  ['bytes', 16 * MB, (size) => '{"inputs":[]}'.padEnd(size)],
  ['levels', 32, (size) => JSON.stringify({ inputs: nested(size - 1) })],
  ['fields in an object', 1000, (size) => JSON.stringify({ inputs: [fields(size)] })],
  ['values', 1_000_000, (size) => JSON.stringify({ inputs: [Array(size - 2).fill(0)] })],
])('takes a request with so many %s: %i', async (_, most, bodyOf) => {
  const { owner, location } = await openStore()
  const { token } = await owner().tokens.create({ actor: 'app', role: 'owner' })
  // In this process's small heap, the server would refuse the largest for their memory.
  const { url } = await spawnServer({
    ASKNOWN_STORE: location,
    NODE_OPTIONS: '--max-old-space-size=4096',
  })
  const statusWith = async (size) =>
    (
      await fetch(`${url}/v1/rememberEach`, {
        method: 'POST',
        body: bodyOf(size),
        headers: bearing(token),
      })
    ).status
  expect([await statusWith(most), await statusWith(most + 1)]).toEqual([200, 413])
})

it.each([
  ['table', Array.from({ length: 7000 }, (_, n) => `${n},widget,shipped,warehouse,0,0`).join('\n')],
  ['log', 'INFO request ok\n'.repeat(15_000)],
])('traces the copy of a long %s that repeats itself', async (_, text) => {
  const { owner, agent } = await openStore()
  const { id } = await owner().remember(text)
  await agent().get(id)
  await agent().notice([text])
  expect((await agent().remember(`Data: ${text}`)).repeats).toEqual([id])
  const { ids } = await agent().capture([text, ['assistant', `Data: ${text}`]], {
    thread: 't',
    extract: 'none',
  })
  expect((await agent().why(ids[1])).cites.map((one) => one.id)).toContain(ids[0])
})
