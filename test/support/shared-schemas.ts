// Migrating a store's three schemas takes longer than most tests do, so a file's tests take turns with a few.
import { randomBytes } from 'node:crypto'
import { inject, onTestFinished } from 'vitest'
import { sql } from './postgres-server.ts'

const free = []
const altered = new Set()

export const newSchema = () => `test_${randomBytes(8).toString('hex')}`

const partsOf = (schema) => [schema, `${schema}_audit`, `${schema}_learn`]

export const dropSchema = (location, schema) =>
  sql(location, `drop schema if exists ${partsOf(schema)} cascade`)

/** The name of a store with no rows, which is this test's until it ends. */
export function borrowSchema() {
  const schema = free.pop() ?? newSchema()
  onTestFinished(async () => {
    if (altered.has(schema)) return void (await dropSchema(inject('postgres'), schema))
    await empty(schema)
    free.push(schema)
  })
  return schema
}

/** Its tables may no longer be as a migration leaves them, so no other test gets it. */
export function noteAltered(schema) {
  altered.add(schema)
}

export async function dropSharedSchemas() {
  for (const schema of free.splice(0)) await dropSchema(inject('postgres'), schema)
}

/** Unlike `delete`, `truncate` is not held back by row-level security. It is slow, so empty tables are left alone. */
function empty(schema) {
  return sql(
    inject('postgres'),
    `set synchronous_commit = off;
     do $$ begin execute coalesce((
       select 'truncate ' || string_agg(oid::regclass::text, ', ') from pg_class
       where relnamespace::regnamespace::text = any ('{${partsOf(schema)}}') and relkind = 'r'
         and relname != 'asknown_format' and pg_relation_size(oid) > 0
     ), 'select'); end $$`,
  )
}
