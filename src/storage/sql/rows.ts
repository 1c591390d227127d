import { hash } from 'node:crypto'
import { type Kysely, sql } from 'kysely'
import { stringify } from 'safe-stable-stringify'
import { AsknownError } from '../../model/errors.ts'
import type { Catalogue } from './catalogue.ts'
import { copiedTables } from './catalogue.ts'
import type { Database } from './database.ts'

type Row = Record<string, unknown>

/** Kept small because a page is loaded into memory whole, and a row may be 256 KB. */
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
 * Copies a snapshot of a tenant's rows in one commit, then reads the copy back and throws if it differs. Returns the
 * row count of each table.
 */
export async function copyRows<Schema>(
  source: Database<Schema>,
  target: Database<Schema>,
  tenant: string,
  { catalogue, onRows }: { catalogue: Catalogue<Schema>; onRows(count: number): void },
): Promise<Record<string, number>> {
  const tables = copiedTables(catalogue).map((table) => ({ ...table, sent: new Tally() }))
  await source.read(tenant, ({ sql: from }) =>
    target.write(tenant, async ({ sql: to }) => {
      for (const { name, key, sent } of tables) {
        for await (const page of pagesOf(untyped(from), tenant, name, key)) {
          sent.add(page)
          await untyped(to).insertInto(name).values(page).execute()
          onRows(page.length)
        }
      }
    }),
  )
  await target.read(tenant, async ({ sql: copy }) => {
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
