import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import pg from 'pg'
import { expect, it, onTestFinished } from 'vitest'
import { scrub } from '../../src/index.ts'
import { ownServer } from '../support/own-server.ts'
import { sql } from '../support/postgres-server.ts'
import { failure, openStore, postgresAddress, texts } from '../support/store.ts'

/** Spelled out, since a random id has three given letters now and then. */
const CANARY = /qzx(?:user|text|tag|speaker|key|value|when)q/

const server = ownServer()
const asAdmin = (text) => sql(server.urlFor('postgres'), text)

async function tablesOf({ schema }) {
  const rows = await asAdmin(
    `select schemaname || '.' || tablename as name from pg_tables where schemaname like '${schema}%'`,
  )
  return rows.map(({ name }) => name)
}

it('removes the rows at once, says what remains, and a scrub clears the tables', async () => {
  const { owner, address } = await openStore(postgresAddress(server.url))
  const memory = owner({ user: 'qzxuserq' })
  await memory.rememberAll(
    Array.from({ length: 200 }, (_, n) => ({
      text: `qzxtextq ${n}`,
      tags: ['qzxtagq'],
      speaker: 'qzxspeakerq',
      claims: [{ key: 'qzxkeyq', value: 'qzxvalueq', when: { qzxwhenq: n } }],
    })),
  )
  await memory.keys.define('qzxkeyq')
  await owner().remember('stays')
  await asAdmin('analyze')
  const tables = await tablesOf(address)
  const inRows = async () =>
    CANARY.test(
      JSON.stringify(
        await Promise.all(
          [...tables, 'pg_stats'].map((table) => asAdmin(`select t::text from ${table} t`)),
        ),
      ),
    )
  const inFiles = async () => {
    await asAdmin('checkpoint')
    const [{ oid }] = await asAdmin("select oid from pg_database where datname = 'app'")
    const folder = join(server.data, 'base', `${oid}`)
    return readdirSync(folder).some((file) =>
      CANARY.test(readFileSync(join(folder, file), 'latin1')),
    )
  }
  expect(await inRows()).toBe(true)

  const receipt = await owner().forget({ scope: { user: 'qzxuserq' } })
  expect(receipt).toMatchObject({ erased: 200, scrubbed: false })
  expect(receipt.remains.join()).toMatch(/dead rows.*write-ahead log.*replicas and backups/)
  expect([await inRows(), await inFiles()]).toEqual([false, true])

  const statement = await scrub(address)
  expect(statement).toMatchObject({ finished: true, gone: { length: 3 } })
  expect(statement.remains.join()).toMatch(
    /^(?!.*dead rows).*write-ahead log.*replicas and backups/,
  )
  expect(await inFiles()).toBe(false)
  expect(texts(await owner().recall('stays'))).toEqual(['stays'])
  expect((await owner().doctor()).ok).toBe(true)
})

it('is not called gone while an older transaction can still see it', async () => {
  const { owner, address } = await openStore(postgresAddress(server.url))
  const { id } = await owner().remember('gone')
  const older = new pg.Client(server.url)
  await older.connect()
  onTestFinished(() => older.end())
  await older.query('begin isolation level repeatable read; select 1')
  await owner().forget({ ids: [id] })

  const held = await scrub(address)
  expect(held).toMatchObject({ finished: false, gone: [] })
  expect(held.remains[0]).toContain('an open transaction')
  await older.query('commit')
  expect((await scrub(address)).finished).toBe(true)
})

it('is repeated when an old copy of the schema is put back', async () => {
  const address = postgresAddress(server.url)
  const first = await openStore(address)
  const [{ id }] = await first.owner().rememberAll(['gone', 'stays'])
  await first.store.close()
  const tables = (await tablesOf(address)).filter((name) => !name.includes('_audit.'))
  const each = (statement) =>
    asAdmin(tables.map((table) => statement(table, `public.${table.replace('.', '_')}`)).join(';'))
  await each((table, backup) => `create table ${backup} as table ${table}`)
  await (await openStore(address)).owner().forget({ ids: [id] })
  await each((table, backup) => `truncate ${table}; insert into ${table} table ${backup}`)

  const memory = (await openStore(address)).owner()
  expect(texts(await memory.list())).toEqual(['stays'])
  await failure(memory.remember('gone'), 'ERASED')
})

it.each([
  ['update EVENTS set at = 0 where seq = 2', 'altered', 2],
  ['delete from EVENTS where seq = 2', 'missing', 2],
  ['delete from EVENTS where seq = 3', 'cut', 3],
])('has a log that shows: %s', async (statement, fault, at) => {
  const { owner, store, address } = await openStore(postgresAddress(server.url))
  for (const text of 'abc') await owner().remember(text)
  await store.close()
  await asAdmin(statement.replace('EVENTS', `${address.schema}_audit.events`))
  expect(await (await openStore(address)).owner().audit.verify()).toMatchObject({
    ok: false,
    fault,
    at,
  })
})
