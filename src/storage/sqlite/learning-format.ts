import type { DatabaseFormat } from './migrate.ts'

const VERSION_1 = `
  create table signals (
    tenant text not null,
    learner text not null,
    bundle text not null,
    memory text not null,
    seq integer not null,
    grade integer not null,
    relevance integer not null,
    project text,
    traits text not null,
    source text not null,
    giver text not null,
    recorded_at integer not null,
    primary key (tenant, learner, bundle, memory)
  ) strict, without rowid;
  create index signals_by_memory on signals (tenant, memory);
  create index signals_by_source on signals (tenant, source);

  create table tastes (
    tenant text not null,
    learner text not null,
    taste text not null,
    primary key (tenant, learner)
  ) strict;

  create table progress (
    tenant text primary key,
    head_size integer not null,
    head_hash text not null,
    unscrubbed integer not null
  ) strict, without rowid;
`

export const LEARNING_FORMAT: DatabaseFormat = {
  applicationId: 0x41_4b_4e_4c,
  migrations: [VERSION_1],
}
