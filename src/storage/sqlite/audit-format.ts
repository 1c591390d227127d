import { AUDIT_TABLES } from '../audit/schema.ts'
import { tablesWithText } from '../sql/catalogue.ts'
import type { DatabaseFormat } from './migrate.ts'

const VERSION_1 = `
  create table events (
    tenant text not null,
    seq integer not null,
    version integer not null,
    id text not null,
    at integer not null,
    action text not null,
    outcome text not null,
    actor text not null,
    role text not null,
    scope text not null,
    hash text not null,
    detail text not null,
    primary key (tenant, seq)
  ) strict;
  create unique index events_by_id on events (tenant, id);
  create index ledger on events (tenant, seq) where (
    substr(detail, 1, 9) = '{"ledger"'
    or action in ('forget', 'person.erase', 'retention.run', 'upkeep')
  );

  create table heads (
    tenant text primary key,
    size integer not null,
    hash text not null,
    synced_size integer not null
  ) strict, without rowid;

  create table names (
    tenant text not null,
    id text not null,
    salt text not null,
    actor text not null,
    scope_user text not null,
    scope_project text not null,
    scope_agent text not null,
    scope_session text not null,
    primary key (tenant, scope_user, scope_project, scope_agent, scope_session, actor)
  ) strict, without rowid;
  create unique index names_by_id on names (tenant, id);

  create table rule_texts (
    tenant text not null,
    id text not null,
    sealed text not null,
    primary key (tenant, id)
  ) strict;
`

const VERSION_2 = `
  alter table heads add column last_commit integer not null default 0;

  create table deliveries (
    tenant text not null,
    at integer not null,
    id text not null,
    actor text not null,
    scope_user text not null,
    scope_project text not null,
    scope_agent text not null,
    scope_session text not null,
    memories text not null,
    fingerprint text not null,
    primary key (tenant, at, id)
  ) strict, without rowid;
  create index deliveries_by_reader on deliveries (tenant, actor, scope_user, at);

  create table stretches (
    tenant text not null,
    last integer not null,
    at integer not null,
    statement text not null,
    primary key (tenant, last)
  ) strict;
`

/** Rebuilds only the tables with text, since every read waits for this. Events are most of the file, and have none. */
const REBUILD = tablesWithText(AUDIT_TABLES)
  .map(
    (table) => `
      begin immediate;
      create temp table kept as select * from ${table};
      delete from ${table};
      insert into ${table} select * from kept;
      drop table kept;
      commit`,
  )
  .join(';')

export const AUDIT_FORMAT: DatabaseFormat = {
  applicationId: 0x41_4b_4e_41,
  migrations: [VERSION_1, VERSION_2],
  rebuild: REBUILD,
}
