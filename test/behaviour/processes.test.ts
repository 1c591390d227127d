import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import fc from 'fast-check'
import { expect, inject, it, onTestFinished } from 'vitest'
import { everything, newAddress, openStore } from '../support/store.ts'

const WRITER = fileURLToPath(new URL('../support/writer.js', import.meta.url))

function startWriter(address, name, count, tenant) {
  const child = spawn(process.execPath, [WRITER, JSON.stringify({ address, name, count, tenant })])
  onTestFinished(() => child.kill('SIGKILL'))
  const output = { stdout: '', stderr: '' }
  for (const stream of ['stdout', 'stderr']) {
    child[stream].on('data', (data) => {
      output[stream] += data
    })
  }
  const ended = once(child, 'close').then(([status]) => ({
    status,
    stderr: output.stderr,
    ids: output.stdout.split('\n').slice(0, -1),
  }))
  return { child, ended }
}

it('takes 100 memories from each of ten processes that open a new store at once', async () => {
  const address = newAddress()
  const runs = await Promise.all(
    Array.from({ length: 10 }, (_, n) => startWriter(address, `w${n}`, 100).ended),
  )
  expect(runs).toMatchObject(Array(10).fill({ status: 0, stderr: '' }))
  const memory = (await openStore(address)).owner()
  expect(await memory.audit.verify()).toMatchObject({ ok: true, size: 1000 })
  const stored = (await everything(memory.list)).map(({ id }) => id)
  expect(stored).toHaveLength(1000)
  expect(stored.sort()).toEqual(runs.flatMap(({ ids }) => ids).sort())
  expect((await memory.doctor()).ok).toBe(true)
})

it('loses no acknowledged write when a writer is killed at random moments', async () => {
  const address = newAddress()
  const acknowledged = []
  for (const [round, delay] of fc
    .sample(fc.noBias(fc.nat(300)), { numRuns: 12, seed: 7 })
    .entries()) {
    const { child, ended } = startWriter(address, `w${round}`, 1e6)
    await once(child.stdout, 'data')
    await sleep(delay)
    child.kill('SIGKILL')
    acknowledged.push(...(await ended).ids)
  }
  const memory = (await openStore(address)).owner()
  const verdict = await memory.audit.verify()
  const stored = (await everything(memory.list)).map(({ id }) => id)
  const events = await everything((page) => memory.audit.list({ ...page, action: 'remember' }))
  expect(stored).toEqual(expect.arrayContaining(acknowledged))
  expect(verdict).toMatchObject({ ok: true, size: stored.length })
  expect(events.flatMap(({ memories }) => memories).sort()).toEqual(stored.sort())
  expect((await memory.doctor()).ok).toBe(true)
})

it('erases and scrubs while other processes write', async () => {
  const { owner, address } = await openStore()
  const writers = ['a', 'b'].map((name) => startWriter(address, name, 300))
  await once(writers[0].child.stdout, 'data')
  for (let round = 0; round < 5; round++) {
    await owner({ user: 'u' }).remember(`passing ${round}`)
    expect(await owner().forget({ scope: { user: 'u' } })).toMatchObject({
      erased: 1,
      scrubbed: inject('engine') === 'sqlite',
    })
  }
  expect(await Promise.all(writers.map(({ ended }) => ended))).toMatchObject([
    { status: 0 },
    { status: 0 },
  ])
  expect(await everything(owner().list)).toHaveLength(600)
  expect((await owner().doctor()).ok).toBe(true)
})

it('lets two stores in one process write at once', async () => {
  const address = newAddress()
  const stores = await Promise.all([openStore(address), openStore(address)])
  await Promise.all(Array.from({ length: 40 }, (_, n) => stores[n % 2].owner().remember(`n${n}`)))
  expect(await stores[0].owner().audit.verify()).toMatchObject({ ok: true, size: 40 })
})

it.each([
  ['one tenant', ['t', 't', 't', 't']],
  ['four tenants', ['a', 'b', 'c', 'd']],
])(
  'takes 500 memories from each of four processes in %s, and its past never changes',
  async (_, tenants) => {
    const { owner, address } = await openStore()
    const writers = tenants.map((tenant, n) => startWriter(address, `w${n}`, 500, tenant))
    const watched = owner({ tenant: tenants[0] })
    const newestAt = async (knownAt) =>
      (await watched.list({ knownAt, limit: 5 })).items.map(({ id }) => id)
    const readings = []
    await once(writers[0].child.stdout, 'data')
    while (writers[0].child.exitCode === null) {
      const justNow = new Date(Date.now() - 1)
      readings.push([justNow, await newestAt(justNow)])
      await sleep(50)
    }

    const runs = await Promise.all(writers.map(({ ended }) => ended))
    expect(runs).toMatchObject(Array(4).fill({ status: 0, stderr: '', ids: { length: 500 } }))
    for (const tenant of new Set(tenants)) {
      const written = runs.flatMap(({ ids }, n) => (tenants[n] === tenant ? ids : []))
      expect((await everything(owner({ tenant }).list)).map(({ id }) => id).sort()).toEqual(
        written.sort(),
      )
      expect((await owner({ tenant }).audit.verify()).ok).toBe(true)
    }
    expect(readings.length).toBeGreaterThan(1)
    for (const [knownAt, seen] of readings) expect(await newestAt(knownAt)).toEqual(seen)
  },
)
