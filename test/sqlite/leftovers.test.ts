import { spawn } from 'node:child_process'
import { once } from 'node:events'
import {
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { backup, open, rotateSecret, scrub } from '../../src/index.ts'
import { bytesOf, failure, openStore, rawDatabase, scratchFolder, texts } from '../support/store.ts'

it.each([
  'memory (conflicted copy 2026-03-01).db',
  'memory.sync-conflict-20260301-1200-ABC.db',
  'memory 2.db',
  'audit-LAPTOP.db',
  'old.backup.0123abcd.partial',
])('does not call an erasure scrubbed beside %s', async (name) => {
  const { owner, location, address } = await openStore()
  const { id } = await owner().remember('gone')
  // Reading one of the store's own files would release this process's locks on it.
  const other = await openStore()
  await other.store.close()
  copyFileSync(join(other.location, 'memory.db'), join(location, name))
  writeFileSync(join(location, 'notes.txt'), 'no copy')

  const unscrubbed = { scrubbed: false, remains: [expect.stringContaining(name)] }
  expect(await owner().forget({ ids: [id] })).toMatchObject(unscrubbed)
  expect(await owner().upkeep()).toMatchObject(unscrubbed)
  expect((await scrub(address)).remains.join()).toContain(name)
  expect((await owner().doctor()).checks.filter(({ ok }) => !ok)).toMatchObject([
    { name: 'copies' },
  ])

  rmSync(join(location, name))
  expect([(await owner().upkeep()).scrubbed, (await owner().doctor()).ok]).toEqual([true, true])
})

it('leaves no file when a process is killed as it writes one', async () => {
  const folder = scratchFolder()
  const program = `
    import { writeWhole } from '${new URL('../../src/storage/sqlite/whole-file.ts', import.meta.url)}'
    await writeWhole(process.argv[1], (file) => new Promise(() => file.write('text', () => process.kill(process.pid, 'SIGKILL'))))`
  const child = spawn(process.execPath, [
    '--import',
    'tsx',
    '--input-type=module',
    '--eval',
    program,
    join(folder, 'backup'),
  ])
  expect(await once(child, 'exit')).toEqual([null, 'SIGKILL'])
  expect(readdirSync(folder)).toEqual([])
})

it("clears away what an earlier backup abandoned, and no other program's file", async () => {
  const { owner, address } = await openStore()
  await owner().remember('note')
  const folder = scratchFolder()
  const [abandoned, growing, foreign] = [
    '.0123abcd.asknown.partial',
    '.4567abcd.asknown.partial',
    'film.0123abcd.partial',
  ]
  for (const name of [abandoned, growing, foreign]) writeFileSync(join(folder, name), '')
  for (const name of [abandoned, foreign]) utimesSync(join(folder, name), 0, 0)
  await backup({ ...address, file: join(folder, 'backup') })
  expect(readdirSync(folder).sort()).toEqual([growing, 'backup', foreign])
})

async function closedStore() {
  const { owner, store, location } = await openStore()
  await owner().remember('note')
  await store.close()
  const keyFile = join(location, 'secret.key')
  const database = rawDatabase(location, 'memory.db')
  const wrapped = database
    .prepare("select value from settings where name = 'wrapped_key'")
    .pluck()
    .get()
  database.close()
  return { location, keyFile, wrapped, secret: readFileSync(keyFile, 'utf8').trim() }
}

it('puts a new secret in the key file, and keeps nothing that the old one opens', async () => {
  const { location, secret, wrapped } = await closedStore()
  expect(await rotateSecret({ location })).toEqual({ keyFile: true })
  expect(bytesOf(location)).not.toContain(wrapped)
  await failure(open({ location, secret }), 'INVALID_INPUT')
  expect(texts(await (await openStore({ location })).owner().list())).toEqual(['note'])
})

it('opens an older database, and a store with the same key file, and takes the old secret off both', async () => {
  const [{ location, keyFile, secret }, other] = [
    await closedStore(),
    join(scratchFolder(), 'other'),
  ]
  const old = readFileSync(join(location, 'memory.db'))
  mkdirSync(other)
  symlinkSync(keyFile, join(other, 'secret.key'))
  await (await open({ location: other })).close()

  await rotateSecret({ location, newSecret: 'with a line break\n' })
  writeFileSync(join(location, 'memory.db'), old)
  for (const one of [location, other]) {
    await (await open({ location: one })).close()
    await failure(open({ location: one, secret }), 'INVALID_INPUT')
  }
})

it('passes over a link in the folder that leads nowhere', async () => {
  const { owner, location } = await openStore()
  symlinkSync('loop', join(location, 'loop'))
  expect((await owner().doctor()).ok).toBe(true)
})
