import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, vi } from 'vitest'
import { open } from '../../src/index.ts'
import { loadDriver } from '../../src/storage/sqlite/driver.ts'
import { SqliteDatabase } from '../../src/storage/sqlite/sqlite-database.ts'
import { openStore, rawDatabase, scratchFolder, tamper } from '../support/store.ts'

it('copies a database before it migrates, and drops the copy in the next scrub', async () => {
  const folder = scratchFolder()
  const openAt = (...migrations) =>
    SqliteDatabase.open(
      loadDriver(),
      join(folder, 'a.db'),
      { applicationId: 1, migrations },
      { migrate: true },
    )
  const first = "create table notes (text); insert into notes values ('canary')"
  await (await openAt(first)).close()
  expect(readdirSync(folder)).toEqual(['a.db'])

  const database = await openAt(first, 'delete from notes')
  const copy = rawDatabase(folder, 'a.db.format-1')
  expect(copy.prepare('select text from notes').pluck().all()).toEqual(['canary'])
  expect(copy.pragma('user_version', { simple: true })).toBe(1)
  copy.close()
  expect(await database.scrub()).toBe(true)
  await database.close()
  expect(readdirSync(folder)).toEqual(['a.db'])
})

it('rebuilds an index that knew only English', async () => {
  const { store, owner, address } = await openStore()
  await owner().remember('Я работаю в больнице')
  await owner().reindex()
  await store.close()
  tamper(
    address.location,
    'memory.db',
    "delete from postings where substr(term, 1, 1) in ('~', '%')",
  )
  const found = async () => (await (await openStore(address)).owner().recall('больница')).items
  expect(await found()).toEqual([])
  tamper(address.location, 'memory.db', 'update tenants set has_old_index = 1')
  const onUpgrade = vi.fn()
  await (await open({ ...address, onUpgrade })).close()
  expect(onUpgrade.mock.calls).toEqual([[1, 1]])
  expect(await found()).toHaveLength(1)
})
