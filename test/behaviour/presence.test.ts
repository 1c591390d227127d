import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { backup, copy, restore } from '../../src/index.ts'
import { sql } from '../support/postgres-server.ts'
import { failure, newAddress, openStore, scratchFolder } from '../support/store.ts'

async function exists({ location, schema }) {
  if (!schema) return existsSync(location)
  const named = `select from pg_namespace where starts_with(nspname, '${schema}')`
  return (await sql(location, named)).length > 0
}

it('creates nothing when there is no store to back up, copy or restore in place', async () => {
  const [typo, to] = [newAddress(), newAddress()]
  const file = join(scratchFolder(), 'saved')
  expect(await failure(backup({ ...typo, file }), 'NOT_FOUND')).toContain('no store')
  await failure(copy({ from: typo, to }), 'NOT_FOUND')
  await failure(restore(typo), 'NOT_FOUND')
  expect([await exists(typo), await exists(to), existsSync(file)]).toEqual([false, false, false])
})

it('starts no log for a backup that is given the wrong one', async () => {
  const folder = scratchFolder()
  const { address, owner } = await openStore({ audit: join(folder, 'log') })
  await owner().remember('tea')
  const audit = join(folder, 'lgo')
  await failure(backup({ ...address, audit, file: join(folder, 'saved') }), 'NOT_FOUND')
  expect(existsSync(audit)).toBe(false)
})
