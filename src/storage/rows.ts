import { hash } from 'node:crypto'
import { type Kysely, sql } from 'kysely'
import { stringify } from 'safe-stable-stringify'
import { AsknownError } from '../model/errors.ts'
import type { Database } from './database.ts'

/** What a model has made, and the record of that. They are made again, and never copied. */
export const DERIVED_TABLES = ['vectors', 'jobs', 'spending'] as const

/** Each table that holds a tenant's data, with the columns that follow `tenant` in its key. */
export type TableKeys<Schema> = {
  [Name in Exclude<
    keyof Schema,
    'settings' | (typeof DERIVED_TABLES)[number]
  >]: readonly (keyof Schema[Name] & string)[]
}

type Row = Record<string, unknown>

/** A memory may be 256 KB, and a page is held whole. */
const ROWS_PER_PAGE = 200

/** A count and a checksum of rows that depend neither on their order nor on the engine. */
class Tally {
  rows = 0
  sum = 0n

  add(page: readonly Row[]): void {
    for (const row of page) {
      const fields = Object.entries(row).map(([name, value]) => [
        name,
        value instanceof Buffer ? value.toString('hex') : value,
      ])
      const canonical = stringify(Object.fromEntries(fields))
      this.sum += BigInt(`0x${hash('sha256', canonical ?? '')}`)
    }
    this.rows += page.length
  }
}

/**
 * Copies one snapshot of a tenant's rows in one commit. Then it reads them back, and fails unless
 * they are the same. Returns the number of rows of each table.
 */
export async function copyRows<Schema>(
  source: Database<Schema>,
  target: Database<Schema>,
  tenant: string,
  { keys, onRows }: { keys: TableKeys<Schema>; onRows(count: number): void },
): Promise<Record<string, number>> {
  const tables = Object.entries<readonly string[]>(keys).map(([name, key]) => ({
    name,
    key,
    sent: new Tally(),
  }))
  await source.read(tenant, (from) =>
    target.write(tenant, async (to) => {
      for (const { name, key, sent } of tables) {
        for await (const page of pagesOf(untyped(from), tenant, name, key)) {
          sent.add(page)
          await untyped(to).insertInto(name).values(page).execute()
          onRows(page.length)
        }
      }
    }),
  )
  await target.read(tenant, async (copy) => {
    for (const { name, key, sent } of tables) {
      const found = new Tally()
      for await (const page of pagesOf(untyped(copy), tenant, name, key)) found.add(page)
      if (found.rows === sent.rows && found.sum === sent.sum) continue
      const cause = `The copy's table ${name} differs from the original's.`
      throw new AsknownError('CORRUPT', `${cause} Delete the copy, and copy again.`)
    }
  })
  return Object.fromEntries(tables.map(({ name, sent }) => [name, sent.rows]))
}

export function untyped<Schema>(database: Kysely<Schema>): Kysely<Record<string, Row>> {
  return database as unknown as Kysely<Record<string, Row>>
}

export async function* pagesOf(
  database: Kysely<Record<string, Row>>,
  tenant: string,
  table: string,
  key: readonly string[],
): AsyncGenerator<Row[]> {
  const columns = sql.join(['tenant', ...key].map((column) => sql.ref(column)))
  const all = database
    .selectFrom(table)
    .selectAll()
    .where('tenant', '=', tenant)
    .orderBy(columns)
    .limit(ROWS_PER_PAGE)
  for (let page = await all.execute(); page.length > 0; ) {
    yield page
    const last = page[ROWS_PER_PAGE - 1]
    if (!last) return
    const after = sql.join([tenant, ...key.map((column) => last[column])])
    page = await all.where(sql<boolean>`(${columns}) > (${after})`).execute()
  }
}
