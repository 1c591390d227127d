import { spawnSync } from 'node:child_process'
import { expect, it } from 'vitest'
import { commandLine } from '../support/cli.ts'
import { ALICE, lastWord, linesOf, listening, scripted } from '../support/extraction.ts'
import { openStore } from '../support/store.ts'

it('builds a view again if another process erases an input while it is being built', async () => {
  const { store: location, json } = commandLine()
  const erasures = []
  let readings = 0
  // A call reads the clock as it begins, and then in each transaction once that has its snapshot.
  const clock = () => {
    if (--readings === 0) erasures.push(json(['forget', secret.id, '--yes']))
    return new Date()
  }
  const memory = (await openStore({ location, clock })).owner(ALICE)
  const [secret] = await memory.rememberAll(['A canary', 'A cat'])
  await memory.pages.define('inner', { blocks: [{ id: 'all', type: 'list' }] })
  await memory.pages.define('outer', { blocks: [{ id: 'in', type: 'page', name: 'inner' }] })

  readings = 2
  expect(linesOf(await memory.pages.get('outer'))).toEqual(['A cat'])
  // The open snapshot kept the bytes from being cleared, so the erasure did land inside it.
  expect(erasures).toMatchObject([{ erased: 1, scrubbed: false }])
})

it('reads a turn whose process was killed while its model had it', async () => {
  const { store: location } = commandLine()
  const input = `
    import { open } from '${new URL('../../dist/index.js', import.meta.url)}'
    const extractor = { name: 'fatal', extract: () => process.kill(process.pid, 'SIGKILL') }
    const store = await open({ location: process.argv[2], models: { extractor } })
    const memory = store.as({ actor: 'app', role: 'owner', scope: { user: 'alice' } })
    await memory.capture(['I live in Lyon'], { thread: 'one' })
    await store.ready()`
  const args = ['--input-type=module', '-', location]
  expect(spawnSync(process.execPath, args, { input }).status).not.toBe(0)

  const models = { extractor: scripted(lastWord) }
  const { store, value, quotes } = await listening({ location, models, clock: undefined })
  expect(await quotes()).toEqual([])
  await store.ready()
  expect(await value('home.city')).toBe('Lyon')
})
