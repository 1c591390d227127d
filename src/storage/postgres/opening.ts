import { type SqlStatement, WHOLE_STORE } from '../sql/database.ts'

// The statements with which a transaction begins. Every setting and lock lasts only as long as it
// does, so that it works behind a transaction pooler and leaves an application's connections as they were.

/** A frozen process, as serverless hosts leave them, holds a tenant's lock for at most this long. */
const LONGEST_IDLE = '60s'

export interface SchemaNames {
  schema: string
  /** Its table with one row for each tenant. */
  tenantsTable: string
}

export const BEGIN_READING = plain('begin isolation level repeatable read, read only')

/** Otherwise a query that a flight asks many times is planned anew for the first five. */
export const PLAN_ONCE = plain('set local plan_cache_mode = force_generic_plan')

/** Points the statements that follow at one schema, and at one tenant's rows. */
export function entering(schema: string, tenant: string): SqlStatement {
  const sql = `select
    set_config('search_path', $1, true), set_config('asknown.tenant', $2, true),
    set_config('bytea_output', 'hex', true), set_config('extra_float_digits', '1', true),
    set_config('jit', 'off', true)`
  return { sql, parameters: [`"${schema}", pg_temp`, tenant] }
}

export function beginWriting(
  names: SchemaNames,
  tenant: string,
  { durable, lockTimeoutMs }: { durable: boolean; lockTimeoutMs: number },
): SqlStatement[] {
  // A server that waits for more than its own disk, such as a replica, goes on doing so.
  const sync = durable ? "replace(current_setting('synchronous_commit'), 'off', 'on')" : "'off'"
  const settings = `select
    set_config('lock_timeout', $1, true), set_config('synchronous_commit', ${sync}, true),
    set_config('idle_in_transaction_session_timeout', '${LONGEST_IDLE}', true)`
  return [
    plain('begin isolation level read committed, read write'),
    entering(names.schema, tenant),
    { sql: settings, parameters: [lockTimeoutMs] },
    ...locking(names, tenant),
  ]
}

/**
 * A tenant's lock is that of its own row, which also holds across the nodes of a distributed server.
 * Until it has a row, an advisory lock stands in; whoever waited for that then locks the new row too.
 */
function locking({ schema, tenantsTable }: SchemaNames, tenant: string): SqlStatement[] {
  const advisory = 'select pg_advisory_xact_lock(hashtextextended($1, 0))'
  const name = `${schema}/${tenant}`
  if (tenant === WHOLE_STORE) return [{ sql: advisory, parameters: [name] }]
  const own = (parameter: string): string =>
    `select from ${tenantsTable} where tenant = ${parameter} for no key update`
  return [
    { sql: `${advisory} where not exists (${own('$2')})`, parameters: [name, tenant] },
    { sql: own('$1'), parameters: [tenant] },
  ]
}

function plain(sql: string): SqlStatement {
  return { sql, parameters: [] }
}
