import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import fc from 'fast-check'
import { expect, it, onTestFinished } from 'vitest'
import { everything, openStore, rawDatabase, scratchFolder, texts } from '../support/store.ts'

const WRITER = fileURLToPath(new URL('../support/writer.js', import.meta.url))

function startWriter(location, name, count) {
  const child = spawn(process.execPath, [WRITER, location, name, `${count}`])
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
  const location = join(scratchFolder(), 'new')
  const runs = await Promise.all(
    Array.from({ length: 10 }, (_, n) => startWriter(location, `w${n}`, 100).ended),
  )
  expect(runs).toMatchObject(Array(10).fill({ status: 0, stderr: '' }))
  const memory = (await openStore({ location })).owner()
  expect(await memory.audit.verify()).toMatchObject({ ok: true, size: 1000 })
  const stored = (await everything(memory.list)).map(({ id }) => id)
  expect(stored).toHaveLength(1000)
  expect(stored.sort()).toEqual(runs.flatMap(({ ids }) => ids).sort())
  expect((await memory.doctor()).ok).toBe(true)
})

it('loses no acknowledged write when a writer is killed at random moments', async () => {
  const location = scratchFolder()
  const acknowledged = []
  for (const [round, delay] of fc
    .sample(fc.noBias(fc.nat(300)), { numRuns: 12, seed: 7 })
    .entries()) {
    const { child, ended } = startWriter(location, `w${round}`, 1e6)
    await once(child.stdout, 'data')
    await sleep(delay)
    child.kill('SIGKILL')
    acknowledged.push(...(await ended).ids)
  }
  const memory = (await openStore({ location })).owner()
  const verdict = await memory.audit.verify()
  const stored = (await everything(memory.list)).map(({ id }) => id)
  const events = await everything((page) => memory.audit.list({ ...page, action: 'remember' }))
  expect(stored).toEqual(expect.arrayContaining(acknowledged))
  expect(verdict).toMatchObject({ ok: true, size: stored.length })
  expect(events.flatMap(({ memories }) => memories).sort()).toEqual(stored.sort())
  expect((await memory.doctor()).ok).toBe(true)
})

it('erases and scrubs while other processes write', async () => {
  const { owner, location } = await openStore()
  const writers = ['a', 'b'].map((name) => startWriter(location, name, 300))
  await once(writers[0].child.stdout, 'data')
  for (let round = 0; round < 5; round++) {
    await owner({ user: 'u' }).remember(`passing ${round}`)
    expect(await owner().forget({ scope: { user: 'u' } })).toMatchObject({
      erased: 1,
      scrubbed: true,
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
  const location = scratchFolder()
  const stores = await Promise.all([openStore({ location }), openStore({ location })])
  await Promise.all(Array.from({ length: 40 }, (_, n) => stores[n % 2].owner().remember(`n${n}`)))
  expect(await stores[0].owner().audit.verify()).toMatchObject({ ok: true, size: 40 })
})

it('opens, reads and verifies while another holds the write lock, and then writes', async () => {
  const first = await openStore()
  await first.owner().remember('before')
  const holder = rawDatabase(first.location, 'memory.db').exec('begin immediate')
  const memory = (await openStore({ location: first.location })).owner()
  const waiting = memory.remember('after')
  expect(texts(await memory.recall('before after'))).toEqual(['before'])
  expect((await memory.audit.verify()).ok).toBe(true)
  holder.exec('commit')
  expect((await waiting).outcome).toBe('stored')
})
