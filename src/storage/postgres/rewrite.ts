import { setTimeout as sleep } from 'node:timers/promises'
import { codeOf } from '../../model/errors.ts'
import { LOCK_TIMEOUT } from './faults.ts'
import type { PostgresClient, PostgresPool } from './pool.ts'

/** In milliseconds. Kept short, because every call that needs a table queues behind the wait for its lock. */
const LOCK_WAIT = 100
const PAUSE = 250
const TIMEOUT_MS = 10_000
/** The maximum timer delay. It overrides the pool's statement timeout. */
const NO_TIMEOUT = 2 ** 31 - 1

type Row = Record<string, unknown>

/**
 * Rewrites tables to remove their dead rows. Returns false if an old transaction, a replication slot or a standby
 * still needed those rows, or if a table stayed locked.
 *
 * `cluster` has the same effect as `vacuum full`, with two advantages. It runs in a transaction, so its settings are
 * safe behind a pooler. And it fails if the role does not own the table, where `vacuum full` only warns.
 */
export async function rewriteTables(
  pool: PostgresPool,
  schema: string,
  tables: readonly string[],
): Promise<boolean> {
  const client = await pool.connect()
  const ignore = (): void => {}
  client.on('error', ignore)
  try {
    const { now } = await lastRow(
      client,
      'select pg_snapshot_xmax(pg_current_snapshot())::text as now',
    )
    for (const table of tables)
      if (!(await rewrite(client, `"${schema}".${table}`, String(now)))) return false
    return true
  } finally {
    client.off('error', ignore)
    client.release(true)
  }
}

/** `since` is a transaction id. Every row that was deleted before it must be removed. */
async function rewrite(client: PostgresClient, table: string, since: string): Promise<boolean> {
  const { key } = await lastRow(
    client,
    `select relname as key from pg_index join pg_class on oid = indexrelid
     where indrelid = '${table}'::regclass and indisprimary`,
  )
  // A rewrite freezes every row that it can, so `relfrozenxid` shows whether older dead rows had to be kept.
  const script = `
    set local lock_timeout = ${LOCK_WAIT};
    set local statement_timeout = 0;
    cluster ${table} using "${key}";
    select age(relfrozenxid) <= age('${since}'::xid8::xid) as clean from pg_class where oid = '${table}'::regclass`

  for (const deadline = performance.now() + TIMEOUT_MS; performance.now() < deadline; ) {
    try {
      if ((await lastRow(client, script)).clean) return true
    } catch (error) {
      if (codeOf(error) !== LOCK_TIMEOUT) throw error
    }
    await sleep(PAUSE)
  }
  return false
}

async function lastRow(client: PostgresClient, text: string): Promise<Row> {
  const query = { text, query_timeout: NO_TIMEOUT }
  const results = [await client.query(query)].flat() as { rows: Row[] }[]
  return results.at(-1)?.rows[0] ?? {}
}
