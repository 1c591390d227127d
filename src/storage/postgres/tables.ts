import { WHOLE_STORE } from '../sql/database.ts'

/** Compared byte by byte, which is faster and does not change with the server's locale. */
export const KEY = 'text collate "C"'

/** An unset setting reads as null or as '', and neither is a tenant. */
const CURRENT_TENANT = "current_setting('asknown.tenant', true)"

export const SCOPE_NAMES = ['scope_user', 'scope_project', 'scope_agent', 'scope_session']
export const SCOPE_COLUMNS = SCOPE_NAMES.map((name) => `${name} ${KEY} not null`).join(', ')

/** The table in which a schema keeps its version. */
export const FORMAT_TABLE = `
  create table asknown_format (tenant ${KEY} primary key, version integer not null);
  insert into asknown_format values ('${WHOLE_STORE}', 0);
`

/** Row-level security: a transaction sees and writes only its tenant's rows, even as the tables' owner. */
export function isolate(...tables: string[]): string {
  const wall = (table: string): string => `
    alter table ${table} enable row level security, force row level security;
    create policy own_tenant on ${table} using (tenant = ${CURRENT_TENANT});
  `
  return tables.map(wall).join('')
}

/** Lets a `WHOLE_STORE` transaction read a table that has one row per tenant, in order to list the tenants. */
export function listable(table: string): string {
  return `create policy whole_store on ${table} for select using (${CURRENT_TENANT} = '${WHOLE_STORE}');`
}

/** Turns off planner statistics for columns, since those contain sample values that an erasure would not reach. */
export function unsampled(table: string, ...columns: string[]): string {
  const changes = columns.map((column) => `alter column ${column} set statistics 0`)
  return `alter table ${table} ${changes.join(', ')};`
}
