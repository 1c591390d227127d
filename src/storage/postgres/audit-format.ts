import type { Migrations } from './migrate.ts'
import {
  FORMAT_TABLE,
  isolate,
  KEY,
  listable,
  SCOPE_COLUMNS,
  SCOPE_NAMES,
  unsampled,
} from './tables.ts'

const VERSION_1 = `
  ${FORMAT_TABLE}

  create table events (
    tenant ${KEY} not null,
    seq bigint not null,
    version integer not null,
    id ${KEY} not null,
    at bigint not null,
    action text not null,
    outcome text not null,
    actor ${KEY} not null,
    role text not null,
    scope ${KEY} not null,
    hash text not null,
    detail text not null,
    primary key (tenant, seq)
  );
  create unique index events_by_id on events (tenant, id);
  create index ledger on events (tenant, seq) where (
    substr(detail, 1, 9) = '{"ledger"'
    or action in ('forget', 'person.erase', 'retention.run', 'upkeep')
  );

  create table heads (
    tenant ${KEY} primary key,
    size bigint not null,
    hash text not null,
    synced_size bigint not null
  );

  create table names (
    tenant ${KEY} not null,
    id ${KEY} not null,
    salt text not null,
    actor ${KEY} not null,
    ${SCOPE_COLUMNS},
    primary key (tenant, ${SCOPE_NAMES}, actor)
  );
  create unique index names_by_id on names (tenant, id);

  create table rule_texts (
    tenant ${KEY} not null,
    id ${KEY} not null,
    sealed text not null,
    primary key (tenant, id)
  );

  ${isolate('asknown_format', 'events', 'heads', 'names', 'rule_texts')}
  ${listable('heads')}
  ${unsampled('names', 'salt', 'actor', ...SCOPE_NAMES)}
  ${unsampled('rule_texts', 'sealed')}
`

const VERSION_2 = `
  alter table heads add column last_commit bigint not null default 0;

  create table deliveries (
    tenant ${KEY} not null,
    at bigint not null,
    id ${KEY} not null,
    actor ${KEY} not null,
    ${SCOPE_COLUMNS},
    memories text not null,
    fingerprint text not null,
    primary key (tenant, at, id)
  );
  create index deliveries_by_reader on deliveries (tenant, actor, scope_user, at);

  create table stretches (
    tenant ${KEY} not null,
    last bigint not null,
    at bigint not null,
    statement text not null,
    primary key (tenant, last)
  );

  ${isolate('deliveries', 'stretches')}
  ${unsampled('deliveries', 'actor', ...SCOPE_NAMES, 'memories', 'fingerprint')}
`

export const AUDIT_MIGRATIONS: Migrations = [VERSION_1, VERSION_2]
