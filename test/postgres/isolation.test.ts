import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { connect } from '../../src/client.ts'
import { archiveAudit, backup, migrate, open, restore } from '../../src/index.ts'
import { topicEmbedder } from '../support/models.ts'
import { ownServer } from '../support/own-server.ts'
import { PASSWORD, sql } from '../support/postgres-server.ts'
import { repository } from '../support/repository.ts'
import { serverOf } from '../support/server.ts'
import { failure, openStore, postgresAddress, scratchFolder, texts } from '../support/store.ts'

const server = ownServer()

/** A store in which every table has rows of the tenant `a`. */
async function filledStore() {
  const opened = await openStore({
    ...postgresAddress(server.url),
    models: { embedder: topicEmbedder(), extractor: { name: 'none', extract: () => [] } },
  })
  const memory = opened.owner({ tenant: 'a' })
  const [kept, gone] = await memory.rememberAll([{ text: 'kept', idempotencyKey: 'k' }, 'gone'])
  await memory.forget({ ids: [gone.id] })
  await memory.reindex()
  await opened.store
    .as({
      actor: 'owner',
      role: 'owner',
      scope: { tenant: 'a' },
      checkout: repository({ a: 'x' }).root,
    })
    .remember({ text: 'derived', cites: [kept.id], anchors: ['a'] })
  await memory.keys.define('city')
  const page = { text: 'page', origin: 'external', claims: [{ key: 'city', value: 'Oslo' }] }
  await memory.review.reject((await memory.remember(page)).id)
  await memory.holds.place('case', { ids: [kept.id] })
  await memory.confirm((await opened.agent({ tenant: 'a' }).remember('note')).id)
  await memory.feedback((await memory.recall('kept')).id, { useful: [kept.id] })
  await memory.forget({ scope: { user: 'nobody' } })
  await archiveAudit({ ...opened.address, folder: scratchFolder(), keepDays: 0 })
  const { token } = await memory.tokens.create({ actor: 'app', role: 'owner' })
  await connect({ url: (await serverOf(opened.store)).url, token }).keys.define('town')
  await memory.capture(['Hello'], { thread: 't' })
  await opened.store.ready()
  const { schema } = opened.address
  // Only a clock that was set back leaves a reading.
  await sql(
    server.url,
    `set asknown.tenant = 'a'; insert into ${schema}.clock_readings values ('a', 1, 1)`,
  )
  const found = await sql(
    server.url,
    `select schemaname || '.' || tablename as name from pg_tables where schemaname in ('${schema}', '${schema}_audit', '${schema}_learn')`,
  )
  return { ...opened, schema, tables: found.map(({ name }) => name) }
}

it('leads every table and index with the tenant', async () => {
  const { schema, tables } = await filledStore()
  const firstColumns = await sql(
    server.url,
    `select relname, attname from pg_class join pg_attribute on attrelid = pg_class.oid
     where attnum = 1 and relkind in ('r', 'i') and relnamespace in ('${schema}'::regnamespace, '${schema}_audit'::regnamespace, '${schema}_learn'::regnamespace)`,
  )
  expect(firstColumns.length).toBeGreaterThan(2 * tables.length)
  expect(firstColumns.filter(({ attname }) => attname !== 'tenant')).toEqual([])
})

it('gives a query that forgets its tenant nothing, from any table', async () => {
  const { schema, tables } = await filledStore()
  const count = async (url, before, table) =>
    Number((await sql(url, `${before}; select count(*) from ${table}`))[0].count)
  for (const table of tables) {
    expect(await count(server.urlFor('postgres'), '', table), table).toBeGreaterThan(0)
    for (const before of [
      '',
      "begin; set local asknown.tenant = 'a'; commit",
      "set asknown.tenant = 'b'",
    ]) {
      expect(await count(server.url, before, table), table).toBe(0)
    }
  }
  expect(await count(server.url, "set asknown.tenant = 'a'", `${schema}.memories`)).toBe(5)
  const intrusion = `set asknown.tenant = 'b'; insert into ${schema}.citations values ('a', 'x', 'y')`
  await expect(sql(server.url, intrusion)).rejects.toThrow(/row-level security/)
})

it('has a doctor that notices when that wall is down', async () => {
  const { schema, address } = await filledStore()
  const { owner } = await openStore(address)
  expect((await owner({ tenant: 'a' }).doctor()).ok).toBe(true)
  await sql(server.url, `alter table ${schema}.memories disable row level security`)
  expect(await owner().doctor()).toMatchObject({
    ok: false,
    checks: expect.arrayContaining([
      { name: 'databases', ok: false, detail: expect.stringContaining('memories') },
    ]),
  })
})

it('keeps tenants apart for a role that is exempt from it, too', async () => {
  const { owner } = await openStore(postgresAddress(server.urlFor('postgres')))
  for (const tenant of ['a', "b'; --\\"]) await owner({ tenant }).remember(`note of ${tenant}`)
  expect(JSON.stringify(await owner().doctor())).toContain('exempt from row-level security')
  await owner({ tenant: 'a' }).forget({ scope: { tenant: 'a' } })
  expect(texts(await owner({ tenant: 'a' }).recall('note'))).toEqual([])
  expect(texts(await owner({ tenant: "b'; --\\" }).recall('note'))).toEqual(["note of b'; --\\"])
})

it("runs under the manual's grants, with its log in another database that it cannot rewrite", async () => {
  const manual = readFileSync(new URL('../../docs/postgresql.md', import.meta.url), 'utf8')
  const [storeGrants, logGrants] = [...manual.matchAll(/```sql\n(-- In the .*?)```/gs)].map(
    ([, grants]) => grants,
  )
  await sql(
    server.admin,
    `create role memory_app login password '${PASSWORD}'; create role memory_log login password '${PASSWORD}'`,
  )
  await sql(server.admin, 'create database audit')
  await migrate({ location: server.url, audit: server.urlFor('postgres', 'audit') })
  await sql(server.url, storeGrants)
  await sql(server.urlFor('postgres', 'audit'), logGrants)

  const address = {
    location: server.urlFor('memory_app'),
    audit: server.urlFor('memory_log', 'audit'),
    secret: 's',
    migrate: false,
  }
  const memory = (await openStore(address)).owner({ user: 'alice' })
  const { id } = await memory.remember('tea')
  const bundle = await memory.recall('tea')
  expect(bundle).toMatchObject({ items: [{ text: 'tea' }], degraded: [] })
  await memory.feedback(bundle.id, { useful: [id] })
  expect((await memory.forget({ scope: { user: 'alice' } })).erased).toBe(1)
  expect(await memory.audit.verify()).toMatchObject({ ok: true, size: 4 })

  const { migrate: _, ...where } = address
  const file = join(scratchFolder(), 'backup')
  await memory.holds.place('case')
  await backup({ ...where, file })
  await memory.holds.release('case')
  expect((await restore({ ...where, file })).tenants).toMatchObject([{ amended: 1 }])

  for (const attempt of [
    'update asknown_audit.events set at = 0',
    'delete from asknown_audit.events',
    'truncate asknown_audit.events',
    'drop table asknown_audit.events',
  ]) {
    await expect(sql(address.audit, `set asknown.tenant = 'default'; ${attempt}`)).rejects.toThrow(
      /permission denied|must be owner/,
    )
  }
  expect(await failure(open({ ...address, audit: undefined }), 'INVALID_INPUT')).toContain(
    'kept apart',
  )
})
