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

  create table settings (
    tenant ${KEY} not null,
    name ${KEY} not null,
    value text not null,
    primary key (tenant, name)
  );

  create table tenants (
    tenant ${KEY} primary key,
    last_memory bigint not null,
    last_shelf bigint not null,
    last_claim bigint not null,
    last_mark bigint not null,
    last_trust bigint not null,
    last_rule bigint not null,
    last_event bigint not null,
    last_commit_at bigint not null,
    anchor_size bigint not null,
    anchor_hash text not null,
    erasures bigint not null,
    scrubbed_erasures bigint not null,
    last_name_erasure bigint not null,
    awaits_extraction smallint not null,
    secret_patterns text not null
  );
  create index tenants_extracting on tenants (tenant) where awaits_extraction = 1;

  create table shelves (
    tenant ${KEY} not null,
    id bigint not null,
    ${SCOPE_COLUMNS},
    private smallint not null,
    slots bigint not null,
    primary key (tenant, id)
  );
  create unique index shelves_by_scope on shelves (tenant, ${SCOPE_NAMES}, private);

  create table memories (
    tenant ${KEY} not null,
    seq bigint not null,
    id ${KEY} not null,
    shelf bigint not null,
    slot bigint not null,
    written_from bigint,
    digest ${KEY} not null,
    salt text not null,
    kind text not null,
    importance smallint not null,
    confidence double precision,
    actor text not null,
    origin text not null,
    speaker text,
    thread text,
    observed_at bigint not null,
    valid_from bigint not null,
    valid_until bigint,
    recorded_at bigint not null,
    claim_count smallint not null,
    ref text,
    anchors text,
    form_type text,
    form text,
    tags text not null,
    metadata text not null,
    text text not null,
    primary key (tenant, seq)
  );
  create unique index memories_by_id on memories (tenant, id);
  create index memories_by_shelf on memories (tenant, shelf, seq);
  create index memories_by_digest on memories (tenant, digest);
  create index memories_by_writer on memories (tenant, written_from) where written_from is not null;
  create index memories_anchored on memories (tenant, shelf) where anchors is not null;
  create index memories_by_thread on memories (tenant, shelf, thread) where thread is not null;
  create index memories_by_form on memories (tenant, shelf, form_type) where form_type is not null;
  create index memories_claiming on memories (tenant, shelf) where claim_count > 0;
  create index memories_time_limited on memories (tenant, shelf)
    where valid_until is not null or valid_from > recorded_at;

  create table citations (
    tenant ${KEY} not null,
    citing ${KEY} not null,
    cited ${KEY} not null,
    primary key (tenant, citing, cited)
  );
  create index citations_by_cited on citations (tenant, cited);

  create table sightings (
    tenant ${KEY} not null,
    memory ${KEY} not null,
    mark bigint not null,
    position bigint not null,
    anchor text not null,
    repository ${KEY} not null,
    path text not null,
    file_digest text,
    content_digest text,
    commit_id text,
    primary key (tenant, memory, mark, position)
  );
  create index sightings_by_repository on sightings (tenant, repository);

  create table claims (
    tenant ${KEY} not null,
    seq bigint not null,
    memory ${KEY} not null,
    fact ${KEY} not null,
    topic ${KEY} not null,
    depth smallint not null,
    op text not null,
    origin text not null,
    valid_from bigint not null,
    valid_until bigint,
    recorded_at bigint not null,
    commit_number bigint,
    priority double precision not null,
    held smallint not null,
    private smallint not null,
    erased smallint not null,
    subject text not null,
    key text not null,
    conditions text not null,
    value text,
    primary key (tenant, seq)
  );
  create index claims_by_topic on claims (tenant, topic, valid_from);
  create index claims_by_memory on claims (tenant, memory);
  create index claims_by_fact on claims (tenant, fact);

  create table marks (
    tenant ${KEY} not null,
    seq bigint not null,
    type text not null,
    memory ${KEY} not null,
    other ${KEY},
    shelf bigint not null,
    slot bigint not null,
    actor text,
    origin text not null,
    recorded_at bigint not null,
    valid_from bigint,
    hides_from bigint,
    reason text,
    expires_at bigint,
    lifted_at bigint,
    outcome text,
    lifted_by text,
    moot_by bigint,
    primary key (tenant, seq)
  );
  create index marks_by_memory on marks (tenant, memory);
  create index marks_by_other on marks (tenant, other) where other is not null;
  create index marks_hiding on marks (tenant, shelf, hides_from, recorded_at, lifted_at, slot)
    where hides_from is not null;
  create index marks_open on marks (tenant, shelf, expires_at)
    where expires_at is not null and lifted_at is null;

  create table definitions (
    tenant ${KEY} not null,
    id ${KEY} not null,
    seq bigint not null,
    key ${KEY} not null,
    ${SCOPE_COLUMNS},
    recorded_at bigint not null,
    rules text not null,
    primary key (tenant, id)
  );
  create index definitions_by_user on definitions (tenant, scope_user, key);
  create index definitions_by_key on definitions (tenant, key);

  create table rejections (
    tenant ${KEY} not null,
    digest ${KEY} not null,
    memory ${KEY} not null,
    primary key (tenant, digest, memory)
  );
  create index rejections_by_memory on rejections (tenant, memory);

  create table rules (
    tenant ${KEY} not null,
    id ${KEY} not null,
    revision bigint not null,
    body text not null,
    primary key (tenant, id)
  );

  create table writers (
    tenant ${KEY} not null,
    scope_user ${KEY} not null,
    actor ${KEY} not null,
    id ${KEY} not null,
    seq bigint not null,
    status text not null,
    first_seen bigint not null,
    writes bigint not null,
    burst text not null,
    primary key (tenant, scope_user, actor)
  );
  create unique index writers_by_id on writers (tenant, id);

  create table outcomes (
    tenant ${KEY} not null,
    writer ${KEY} not null,
    seq bigint not null,
    type text not null,
    memory text,
    relayed smallint not null,
    writes bigint not null,
    recorded_at bigint not null,
    primary key (tenant, writer, seq)
  );

  create table postings (
    tenant ${KEY} not null,
    shelf bigint not null,
    block integer not null,
    term ${KEY} not null,
    list bytea not null,
    primary key (tenant, shelf, block, term)
  ) with (fillfactor = 80);

  create table fresh_entries (
    tenant ${KEY} not null,
    shelf bigint not null,
    slot integer not null,
    terms text not null,
    primary key (tenant, shelf, slot)
  );

  create table decks (
    tenant ${KEY} not null,
    shelf bigint not null,
    deck integer not null,
    cards bytea not null,
    primary key (tenant, shelf, deck)
  );

  create table vectors (
    tenant ${KEY} not null,
    shelf bigint not null,
    slot integer not null,
    passage smallint not null,
    embedding real[] not null,
    primary key (tenant, shelf, slot, passage)
  );

  create table jobs (
    tenant ${KEY} not null,
    name ${KEY} not null,
    version text not null,
    through bigint not null,
    primary key (tenant, name)
  );

  create table extractions (
    tenant ${KEY} not null,
    memory ${KEY} not null,
    commit_number bigint not null,
    extractor text not null,
    admit text not null,
    state text not null,
    failures smallint not null,
    fault text,
    dropped integer not null,
    leased_until bigint not null,
    loose_on bigint,
    primary key (tenant, memory)
  );
  create index extractions_loose on extractions (tenant, loose_on) where loose_on is not null;
  create index extractions_by_state on extractions (tenant, state, failures, commit_number);

  create table spending (
    tenant ${KEY} not null,
    day integer not null,
    calls bigint not null,
    tokens bigint not null,
    primary key (tenant, day)
  );

  create table tombstones (
    tenant ${KEY} not null,
    id ${KEY} not null,
    ${SCOPE_COLUMNS},
    private smallint not null,
    erased_at bigint not null,
    digest ${KEY},
    primary key (tenant, id)
  );
  create index tombstones_by_user on tombstones (tenant, scope_user);
  create index tombstones_by_digest on tombstones (tenant, digest) where digest is not null;

  create table erased_scopes (
    tenant ${KEY} not null,
    ${SCOPE_COLUMNS},
    erasure ${KEY} not null,
    erased_at bigint not null,
    primary key (tenant, scope_user, scope_project, scope_agent, scope_session, erasure)
  );

  create table idempotency (
    tenant ${KEY} not null,
    key ${KEY} not null,
    memory ${KEY} not null,
    input text,
    result text not null,
    primary key (tenant, key)
  );
  create index idempotency_by_memory on idempotency (tenant, memory);

  create table replies (
    tenant ${KEY} not null,
    key ${KEY} not null,
    sealed text not null,
    recorded_at bigint not null,
    primary key (tenant, key)
  );
  create index replies_by_time on replies (tenant, recorded_at);

  create table tokens (
    tenant ${KEY} not null,
    id ${KEY} not null,
    seq bigint not null,
    digest text not null,
    sealed text,
    ended text,
    primary key (tenant, id)
  );
  create index tokens_by_seq on tokens (tenant, seq);

  create table outbox (
    tenant ${KEY} not null,
    seq bigint not null,
    event text not null,
    primary key (tenant, seq)
  );

  ${isolate('asknown_format', 'settings', 'tenants', 'shelves', 'memories', 'citations')}
  ${isolate('claims', 'marks', 'definitions', 'rejections', 'rules', 'writers', 'outcomes')}
  ${isolate('postings', 'fresh_entries', 'decks', 'vectors', 'jobs')}
  ${isolate('sightings', 'tombstones', 'erased_scopes', 'idempotency', 'outbox')}
  ${isolate('replies', 'tokens', 'extractions', 'spending')}
  ${listable('tenants')}

  ${unsampled('shelves', ...SCOPE_NAMES)}
  ${unsampled('memories', 'salt', 'actor', 'speaker', 'thread', 'ref', 'tags', 'metadata', 'text')}
  ${unsampled('memories', 'anchors')}
  ${unsampled('sightings', 'anchor', 'repository', 'path', 'file_digest', 'content_digest')}
  ${unsampled('claims', 'subject', 'key', 'conditions', 'value')}
  ${unsampled('marks', 'actor', 'lifted_by')}
  ${unsampled('definitions', 'key')}
  ${unsampled('rejections', 'digest')}
  ${unsampled('rules', 'body')}
  ${unsampled('writers', 'scope_user', 'actor')}
  ${unsampled('postings', 'term', 'list')}
  ${unsampled('fresh_entries', 'terms')}
  ${unsampled('decks', 'cards')}
  ${unsampled('vectors', 'embedding')}
  ${unsampled('idempotency', 'input')}
  ${unsampled('replies', 'sealed')}
  ${unsampled('tokens', 'sealed')}
  ${unsampled('outbox', 'event')}
`

const VERSION_2 = `
  alter table tenants
    add column timekeeping text,
    add column is_behind smallint not null default 0,
    add column is_emptied smallint not null default 0,
    add column has_old_index smallint not null default 1;

  alter table memories add column utc_offset integer;
  create index memories_by_slot on memories (tenant, shelf, slot);
  create index turns_in_order on memories (tenant, shelf, thread, seq) where kind = 'turn';

  alter table claims add column followed_by ${KEY};
  alter table memories add column is_old_version smallint not null default 0;
  create index claims_current on claims (tenant, topic, valid_from) where followed_by is null;
  create index claims_by_follower on claims (tenant, followed_by) where followed_by is not null;
  create index memories_current on memories (tenant, shelf, seq) where is_old_version = 0;
  drop index memories_claiming;
  create index memories_claiming on memories (tenant, shelf, is_old_version, slot) where claim_count > 0;

  alter table citations
    add column inferred smallint not null default 0,
    add column cut_at bigint;

  alter table sightings
    add column code_digest text,
    add column type text;

  alter table marks add column partial smallint not null default 0;

  alter table tombstones
    add column turn_thread ${KEY},
    add column turn_seq bigint,
    add column turn_words text;
  create index tombstones_by_thread on tombstones (tenant, turn_thread)
    where turn_thread is not null;

  create table clock_readings (
    tenant ${KEY} not null,
    recorded_at bigint not null,
    reading bigint not null,
    primary key (tenant, recorded_at)
  );
  create index clock_readings_by_reading on clock_readings (tenant, reading, recorded_at);

  -- Rows are changed only by "alter table", since row-level security hides them from an update.
  alter table jobs rename to spaces;
  alter table spaces
    drop column name,
    add column id integer not null default 1,
    add column calibration bytea,
    add primary key (tenant, version);

  create function packed(vector real[]) returns bytea language sql immutable as $$
    select decode(string_agg(lpad(to_hex(round(127 * value / largest)::int & 255), 2, '0'), '' order by place), 'hex')
    from unnest(vector) with ordinality as numbers (value, place),
      (select greatest(max(abs(one)), 1e-9) as largest from unnest(vector) as one) as bounds
  $$;
  alter table vectors
    drop constraint vectors_pkey,
    alter column embedding type bytea using packed(embedding),
    add column space integer not null default 1,
    add primary key (tenant, shelf, slot, space, passage);
  drop function packed;

  create table sketches (
    tenant ${KEY} not null,
    space integer not null,
    shelf bigint not null,
    block integer not null,
    bits bytea not null,
    primary key (tenant, space, shelf, block)
  );

  ${isolate('clock_readings', 'sketches')}
  ${unsampled('vectors', 'embedding')}
  ${unsampled('sketches', 'bits')}
  ${unsampled('tombstones', 'turn_thread', 'turn_words')}
`

export const MEMORY_MIGRATIONS: Migrations = [VERSION_1, VERSION_2]
