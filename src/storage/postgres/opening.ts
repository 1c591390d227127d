import { type SqlStatement, WHOLE_STORE } from '../sql/database.ts'

// The statements that begin a transaction. Every setting and lock is local to the transaction, so the store works
// behind a transaction pooler, and leaves an application's connections unchanged.

/** Limits how long a frozen process, such as a suspended serverless function, can hold a tenant's lock. */
const LONGEST_IDLE = '60s'

export interface SchemaNames {
  schema: string
  /** The schema's table that has one row per tenant. */
  tenantsTable: string
}

export const BEGIN_READING = plain('begin isolation level repeatable read, read only')

/** Without this, PostgreSQL replans the first five executions of a query that a flight repeats. */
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
  // Only `off` is overridden, so that a stricter setting, such as waiting for a replica, is kept.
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
 * Locks a tenant by locking its row, which also works across the nodes of a distributed server. Until the row exists,
 * an advisory lock is used instead. A transaction that waited for the advisory lock then locks the new row too. Work
 * on the whole store uses only an advisory lock.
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
