import type { DatabaseFormat } from './migrate.ts'

const VERSION_1 = `
  create table settings (
    tenant text not null,
    name text not null,
    value text not null,
    primary key (tenant, name)
  ) strict, without rowid;

  create table tenants (
    tenant text primary key,
    last_memory integer not null,
    last_shelf integer not null,
    last_claim integer not null,
    last_mark integer not null,
    last_trust integer not null,
    last_rule integer not null,
    last_event integer not null,
    last_commit_at integer not null,
    anchor_size integer not null,
    anchor_hash text not null,
    erasures integer not null,
    scrubbed_erasures integer not null,
    last_name_erasure integer not null,
    awaits_extraction integer not null,
    secret_patterns text not null
  ) strict, without rowid;

  create table shelves (
    tenant text not null,
    id integer not null,
    scope_user text not null,
    scope_project text not null,
    scope_agent text not null,
    scope_session text not null,
    private integer not null,
    slots integer not null,
    primary key (tenant, id)
  ) strict, without rowid;
  create unique index shelves_by_scope
    on shelves (tenant, scope_user, scope_project, scope_agent, scope_session, private);

  create table memories (
    tenant text not null,
    seq integer not null,
    id text not null,
    shelf integer not null,
    slot integer not null,
    written_from integer,
    digest text not null,
    salt text not null,
    kind text not null,
    importance integer not null,
    confidence real,
    actor text not null,
    origin text not null,
    speaker text,
    thread text,
    observed_at integer not null,
    valid_from integer not null,
    valid_until integer,
    recorded_at integer not null,
    claim_count integer not null,
    ref text,
    anchors text,
    form_type text,
    form text,
    tags text not null,
    metadata text not null,
    text text not null
  ) strict;
  create unique index memories_by_seq on memories (tenant, seq);
  create unique index memories_by_id on memories (tenant, id);
  create unique index memories_by_shelf on memories (tenant, shelf, seq);
  create index memories_anchored on memories (tenant, shelf) where anchors is not null;
  create index memories_by_thread on memories (tenant, shelf, thread) where thread is not null;
  create index memories_by_form on memories (tenant, shelf, form_type) where form_type is not null;
  create index memories_claiming on memories (tenant, shelf) where claim_count > 0;
  create index memories_time_limited
    on memories (tenant, shelf, slot, valid_from, valid_until, recorded_at, kind)
    where valid_until is not null or valid_from > recorded_at;
  create index memories_by_digest on memories (tenant, digest);
  create index memories_by_writer on memories (tenant, written_from) where written_from is not null;

  create table citations (
    tenant text not null,
    citing text not null,
    cited text not null,
    primary key (tenant, citing, cited)
  ) strict, without rowid;
  create index citations_by_cited on citations (tenant, cited);

  create table sightings (
    tenant text not null,
    memory text not null,
    mark integer not null,
    position integer not null,
    anchor text not null,
    repository text not null,
    path text not null,
    file_digest text,
    content_digest text,
    commit_id text,
    primary key (tenant, memory, mark, position)
  ) strict, without rowid;
  create index sightings_by_repository on sightings (tenant, repository);

  create table claims (
    tenant text not null,
    seq integer not null,
    memory text not null,
    fact text not null,
    topic text not null,
    depth integer not null,
    op text not null,
    origin text not null,
    valid_from integer not null,
    valid_until integer,
    recorded_at integer not null,
    commit_number integer,
    priority real not null,
    held integer not null,
    private integer not null,
    erased integer not null,
    subject text not null,
    key text not null,
    conditions text not null,
    value text,
    primary key (tenant, seq)
  ) strict;
  create index claims_by_topic on claims (tenant, topic, valid_from);
  create index claims_by_memory on claims (tenant, memory);
  create index claims_by_fact on claims (tenant, fact);

  create table marks (
    tenant text not null,
    seq integer not null,
    type text not null,
    memory text not null,
    other text,
    shelf integer not null,
    slot integer not null,
    actor text,
    origin text not null,
    recorded_at integer not null,
    valid_from integer,
    hides_from integer,
    reason text,
    expires_at integer,
    lifted_at integer,
    outcome text,
    lifted_by text,
    moot_by integer,
    primary key (tenant, seq)
  ) strict;
  create index marks_by_memory on marks (tenant, memory);
  create index marks_by_other on marks (tenant, other) where other is not null;
  create index marks_hiding on marks (tenant, shelf, hides_from, recorded_at, lifted_at, slot)
    where hides_from is not null;
  create index marks_open on marks (tenant, shelf, expires_at)
    where expires_at is not null and lifted_at is null;

  create table definitions (
    tenant text not null,
    id text not null,
    seq integer not null,
    key text not null,
    scope_user text not null,
    scope_project text not null,
    scope_agent text not null,
    scope_session text not null,
    recorded_at integer not null,
    rules text not null,
    primary key (tenant, id)
  ) strict, without rowid;
  create index definitions_by_user on definitions (tenant, scope_user, key);
  create index definitions_by_key on definitions (tenant, key);

  create table rejections (
    tenant text not null,
    digest text not null,
    memory text not null,
    primary key (tenant, digest, memory)
  ) strict, without rowid;
  create index rejections_by_memory on rejections (tenant, memory);

  create table rules (
    tenant text not null,
    id text not null,
    revision integer not null,
    body text not null,
    primary key (tenant, id)
  ) strict;

  create table writers (
    tenant text not null,
    scope_user text not null,
    actor text not null,
    id text not null,
    seq integer not null,
    status text not null,
    first_seen integer not null,
    writes integer not null,
    burst text not null,
    primary key (tenant, scope_user, actor)
  ) strict, without rowid;
  create unique index writers_by_id on writers (tenant, id);

  create table outcomes (
    tenant text not null,
    writer text not null,
    seq integer not null,
    type text not null,
    memory text,
    relayed integer not null,
    writes integer not null,
    recorded_at integer not null,
    primary key (tenant, writer, seq)
  ) strict, without rowid;

  -- With a rowid: a search of a table without one reads each long list that it passes.
  create table postings (
    tenant text not null,
    shelf integer not null,
    block integer not null,
    term text not null,
    list blob not null,
    primary key (tenant, shelf, block, term)
  ) strict;

  create table fresh_entries (
    tenant text not null,
    shelf integer not null,
    slot integer not null,
    terms text not null,
    primary key (tenant, shelf, slot)
  ) strict, without rowid;

  create table decks (
    tenant text not null,
    shelf integer not null,
    deck integer not null,
    cards blob not null,
    primary key (tenant, shelf, deck)
  ) strict;

  create table vectors (
    tenant text not null,
    shelf integer not null,
    slot integer not null,
    passage integer not null,
    embedding blob not null,
    primary key (tenant, shelf, slot, passage)
  ) strict;

  create table jobs (
    tenant text not null,
    name text not null,
    version text not null,
    through integer not null,
    primary key (tenant, name)
  ) strict, without rowid;

  create table extractions (
    tenant text not null,
    memory text not null,
    commit_number integer not null,
    extractor text not null,
    admit text not null,
    state text not null,
    failures integer not null,
    fault text,
    dropped integer not null,
    leased_until integer not null,
    loose_on integer,
    primary key (tenant, memory)
  ) strict, without rowid;
  create index extractions_loose on extractions (tenant, loose_on) where loose_on is not null;
  create index extractions_by_state on extractions (tenant, state, failures, commit_number);

  create table spending (
    tenant text not null,
    day integer not null,
    calls integer not null,
    tokens integer not null,
    primary key (tenant, day)
  ) strict, without rowid;

  create table tombstones (
    tenant text not null,
    id text not null,
    scope_user text not null,
    scope_project text not null,
    scope_agent text not null,
    scope_session text not null,
    private integer not null,
    erased_at integer not null,
    digest text,
    primary key (tenant, id)
  ) strict, without rowid;
  create index tombstones_by_user on tombstones (tenant, scope_user);
  create index tombstones_by_digest on tombstones (tenant, digest) where digest is not null;

  create table erased_scopes (
    tenant text not null,
    scope_user text not null,
    scope_project text not null,
    scope_agent text not null,
    scope_session text not null,
    erasure text not null,
    erased_at integer not null,
    primary key (tenant, scope_user, scope_project, scope_agent, scope_session, erasure)
  ) strict, without rowid;

  create table idempotency (
    tenant text not null,
    key text not null,
    memory text not null,
    input text,
    result text not null,
    primary key (tenant, key)
  ) strict, without rowid;
  create index idempotency_by_memory on idempotency (tenant, memory);

  create table replies (
    tenant text not null,
    key text not null,
    sealed text not null,
    recorded_at integer not null,
    primary key (tenant, key)
  ) strict;
  create index replies_by_time on replies (tenant, recorded_at);

  create table tokens (
    tenant text not null,
    id text not null,
    seq integer not null,
    digest text not null,
    sealed text,
    ended text,
    primary key (tenant, id)
  ) strict;
  create index tokens_by_seq on tokens (tenant, seq);

  create table outbox (
    tenant text not null,
    seq integer not null,
    event text not null,
    primary key (tenant, seq)
  ) strict, without rowid;
`

const VERSION_2 = `
  alter table tenants add column timekeeping text;
  alter table tenants add column is_behind integer not null default 0;
  alter table tenants add column is_emptied integer not null default 0;
  alter table tenants add column has_old_index integer not null default 1;

  alter table memories add column utc_offset integer;
  create index memories_by_slot on memories (tenant, shelf, slot);
  create index turns_in_order on memories (tenant, shelf, thread, seq) where kind = 'turn';

  alter table claims add column followed_by text;
  alter table memories add column is_old_version integer not null default 0;
  create index claims_current on claims (tenant, topic, valid_from) where followed_by is null;
  create index claims_by_follower on claims (tenant, followed_by) where followed_by is not null;
  create index memories_current on memories (tenant, shelf, seq) where is_old_version = 0;
  drop index memories_claiming;
  create index memories_claiming on memories (tenant, shelf, is_old_version, slot) where claim_count > 0;

  alter table citations add column inferred integer not null default 0;
  alter table citations add column cut_at integer;

  alter table sightings add column code_digest text;
  alter table sightings add column type text;

  alter table marks add column partial integer not null default 0;

  alter table tombstones add column turn_thread text;
  alter table tombstones add column turn_seq integer;
  alter table tombstones add column turn_words text;
  create index tombstones_by_thread on tombstones (tenant, turn_thread)
    where turn_thread is not null;

  create table clock_readings (
    tenant text not null,
    recorded_at integer not null,
    reading integer not null,
    primary key (tenant, recorded_at)
  ) strict, without rowid;
  create index clock_readings_by_reading on clock_readings (tenant, reading, recorded_at);

  create table spaces (
    tenant text not null,
    version text not null,
    id integer not null,
    through integer not null,
    calibration blob,
    primary key (tenant, version)
  ) strict;
  insert into spaces select tenant, version, 1, through, null from jobs;
  drop table jobs;

  alter table vectors rename to scaled_vectors;
  create table vectors (
    tenant text not null,
    shelf integer not null,
    slot integer not null,
    space integer not null,
    passage integer not null,
    embedding blob not null,
    primary key (tenant, shelf, slot, space, passage)
  ) strict;
  insert into vectors select tenant, shelf, slot, 1, passage, substr(embedding, 5) from scaled_vectors;
  drop table scaled_vectors;

  create table sketches (
    tenant text not null,
    space integer not null,
    shelf integer not null,
    block integer not null,
    bits blob not null,
    primary key (tenant, space, shelf, block)
  ) strict;
`

export const MEMORY_FORMAT: DatabaseFormat = {
  applicationId: 0x41_4b_4e_4d,
  migrations: [VERSION_1, VERSION_2],
}
