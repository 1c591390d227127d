import { expect, it } from 'vitest'
import { AUDIT_TABLES } from '../../src/storage/audit/schema.ts'
import { LEARNING_TABLES } from '../../src/storage/learning/schema.ts'
import { MEMORY_TABLES } from '../../src/storage/memory/schema.ts'
import { sql } from '../support/postgres-server.ts'
import { openStore, rawDatabase } from '../support/store.ts'

const PARTS = [
  { file: 'memory.db', suffix: '', tables: MEMORY_TABLES },
  { file: 'audit.db', suffix: '_audit', tables: AUDIT_TABLES },
  { file: 'learning.db', suffix: '_learn', tables: LEARNING_TABLES },
]

/** The rows of each table that a part really has, as text. */
async function contentsOf({ location, schema }, { file, suffix }) {
  const query = (text) =>
    schema
      ? sql(
          location,
          `set asknown.tenant = 'default'; set search_path = ${schema}${suffix}; ${text}`,
        )
      : rawDatabase(location, file).prepare(text).all()
  const names = await query(
    schema
      ? 'select tablename as name from pg_tables where schemaname = current_schema()'
      : "select name from sqlite_schema where type = 'table'",
  )
  const contents = {}
  for (const { name } of names.filter(
    ({ name }) => !/^(?:sqlite_|settings$|asknown_format$)/.test(name),
  ))
    contents[name] = JSON.stringify(await query(`select * from ${name}`))
  return contents
}

it('lists every table, and says truly which hold no text', async () => {
  const { store, owner, agent, address } = await openStore()
  const scope = { user: 'canary', project: 'canary' }
  const memory = agent(scope, 'canary')
  const claims = [{ key: 'canary', value: 'canary' }]
  const { id } = await memory.remember({
    text: 'canary one',
    claims,
    tags: ['canary'],
    idempotencyKey: 'canary',
  })
  await memory.capture(['I live in Canary'], { thread: 'canary' })
  await store.ready()
  await memory.feedback((await memory.recall('canary')).id, { useful: [id] })
  await owner(scope, 'canary').retract(id, { mode: 'void' })
  await owner({ user: 'canary', project: 'gone' }).remember('canary two')
  await owner().forget({ scope: { user: 'canary', project: 'gone' } })

  for (const part of PARTS) {
    const contents = await contentsOf(address, part)
    expect(Object.keys(contents).sort()).toEqual(Object.keys(part.tables).sort())
    const holding = Object.keys(contents).filter((name) => /canari|canary/i.test(contents[name]))
    expect(holding.length).toBeGreaterThan(0)
    expect(holding.filter((name) => !part.tables[name].holdsText)).toEqual([])
  }
})
