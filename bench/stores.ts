import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import type { Address } from 'asknown'
import pg from 'pg'
import { inScratchFolder } from './measure.ts'

export type Place = Address & { location: string }

/** A place for a new store, on that PostgreSQL server or else in a folder, for the length of `work`. */
export async function withPlace<T>(
  postgres: string | undefined,
  work: (place: Place) => Promise<T>,
): Promise<T> {
  if (!postgres) return inScratchFolder((folder) => work({ location: join(folder, 'store') }))
  const schema = `bench_${randomBytes(6).toString('hex')}`
  const place = { location: postgres, schema, secret: randomBytes(32).toString('hex') }
  try {
    return await work(place)
  } finally {
    await run(place, `drop schema ${schema}, ${schema}_audit, ${schema}_learn cascade`)
  }
}

/** Does now what autovacuum would do a minute after a large import. */
export async function analyse(place: Place): Promise<void> {
  if (place.schema) await run(place, 'vacuum analyze')
}

async function run({ location }: Place, statement: string): Promise<void> {
  const pool = new pg.Pool({ connectionString: location })
  await pool.query(statement).finally(() => pool.end())
}
