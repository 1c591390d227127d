import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { AsknownError, open } from '../../src/index.ts'
import { loadDriver } from '../../src/storage/sqlite/driver.ts'

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'asknown-test-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

/** A real store that is closed after the test, with a handle for each role. */
export async function openStore({ location = scratchFolder(), ...options } = {}) {
  const store = await open({ location, ...options })
  onTestFinished(() => store.close())
  const as =
    (role) =>
    (scope = {}, actor = role) =>
      store.as({ actor, role, scope })
  return {
    store,
    location,
    owner: as('owner'),
    agent: as('agent'),
    reader: as('reader'),
    auditor: as('auditor'),
  }
}

export function settableClock(start) {
  let now = start
  return Object.assign(() => new Date(now), {
    set(time) {
      now = time
    },
  })
}

/** Expects a failure with this code, and returns its message. */
export async function failure(promise, code) {
  const error = await promise.then(
    () => expect.unreachable(`expected ${code}`),
    (thrown) => thrown,
  )
  expect(error).toBeInstanceOf(AsknownError)
  expect(error.code, error.message).toBe(code)
  return error.message
}

export const texts = ({ items }) => items.map(({ text }) => text)

export async function everything(list) {
  const items = []
  let cursor: string | undefined
  do {
    const page = await list({ limit: 1000, cursor })
    items.push(...page.items)
    cursor = page.cursor
  } while (cursor)
  return items
}

/** Every byte of a store's files, as one searchable string. */
export function bytesOf(location) {
  return readdirSync(location)
    .filter((file) => !file.endsWith('-shm'))
    .map((file) => readFileSync(join(location, file), 'latin1'))
    .join('\n')
}

/** A connection that goes behind the gate's back. */
export function rawDatabase(location, file) {
  const database = new (loadDriver())(join(location, file))
  onTestFinished(() => database.close())
  return database
}

export function tamper(location, file, sql) {
  rawDatabase(location, file).exec(sql).close()
}
