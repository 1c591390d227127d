import { mkdtempSync, readdirSync, readFileSync, realpathSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, inject, onTestFinished } from 'vitest'
import { AsknownError, open } from '../../src/index.ts'
import { loadDriver } from '../../src/storage/sqlite/driver.ts'
import { sql } from './postgres-server.ts'
import { borrowSchema, dropSchema, newSchema, noteAltered } from './shared-schemas.ts'

export function scratchFolder() {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'asknown-test-')))
  // Windows keeps the files and the working folder of a process for a moment after it has ended.
  onTestFinished(() => rm(folder, { recursive: true, force: true, maxRetries: 5 }))
  return folder
}

const SECRET = 'a secret for tests'

/** A schema that does not exist yet, and is dropped after the test. */
export function postgresAddress(location = inject('postgres')) {
  const schema = newSchema()
  onTestFinished(() => dropSchema(location, schema))
  return { location, schema, secret: SECRET }
}

/** A place for a new store, on the engine that is under test. */
export function newAddress() {
  return inject('engine') === 'postgres'
    ? postgresAddress()
    : { location: join(scratchFolder(), 'store') }
}

/** A place with no memories, which may have been migrated already. */
function emptyAddress() {
  if (inject('engine') !== 'postgres') return newAddress()
  return { location: inject('postgres'), schema: borrowSchema(), secret: SECRET }
}

/** A real store that is closed after the test, with a handle for each role. */
export async function openStore({ clock, models, background, admit, checkout, ...given } = {}) {
  const address = given.location ? given : { ...emptyAddress(), ...given }
  const { location } = address
  const local = await open({ ...address, clock, models, background, admit })
  const store = inject('remote')
    ? (await import('./through-server.ts')).throughServer(local)
    : local
  onTestFinished(() => store.close())
  const as =
    (role) =>
    (scope = {}, actor = role, purpose = undefined) =>
      store.as({ actor, role, scope, purpose, ...(checkout && { checkout }) })
  return {
    store,
    address,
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

export function tamper(location, file, statements) {
  rawDatabase(location, file).exec(statements).close()
}

/** Until the trigger `broken` is dropped. */
export function refuseInserts(location, file, table) {
  const trigger = `create trigger broken before insert on ${table}`
  tamper(location, file, `${trigger} begin select raise(abort, 'no'); end`)
}

/** Runs a statement behind the gate's back, on the engine that is under test. */
export async function behindTheGate({ location, schema }, part: 'memory' | 'audit', statement) {
  if (!schema) return tamper(location, `${part}.db`, statement)
  noteAltered(schema)
  const path = part === 'audit' ? `${schema}_audit` : schema
  await sql(location, `set search_path = ${path}; set asknown.tenant = 'default'; ${statement}`)
}

/** The rows of one of the log's tables, on the engine that is under test. */
export async function logRows({ location, schema }, table) {
  if (!schema) return rawDatabase(location, 'audit.db').prepare(`select * from ${table}`).all()
  return sql(location, `set asknown.tenant = 'default'; select * from ${schema}_audit.${table}`)
}

/** How many rows a table has, on the engine that is under test. */
export async function rowsIn({ location, schema }, part: 'memory' | 'learning', table) {
  const count = 'select count(*) as count from'
  if (!schema) return rawDatabase(location, `${part}.db`).prepare(`${count} ${table}`).get().count
  const path = part === 'learning' ? `${schema}_learn` : schema
  const rows = await sql(location, `set asknown.tenant = 'default'; ${count} ${path}.${table}`)
  return Number(rows[0].count)
}

/** The lines of a whole audit export. */
export const exportOf = (memory) => everything(({ cursor }) => memory.audit.export({ cursor }))
