import { copyFileSync, readdirSync, readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { commandLine } from '../support/cli.ts'
import { database, itemsOf, jsonLines, onWindows, standingsOf } from '../support/sources.ts'
import { bytesOf } from '../support/store.ts'

it('reads a server-memory graph, and follows it as its observations change', () => {
  const { json, file } = commandLine()
  const graph = (observations) =>
    jsonLines([
      { type: 'entity', name: 'Ada', entityType: 'person', observations },
      { type: 'entity', name: 'Acme', entityType: 'company', observations: [] },
      { type: 'relation', from: 'Ada', to: 'Acme', relationType: 'works_at' },
    ])
  json(['import', file('memory.json', graph(['Lives in Lyon', 'Plays chess']))])
  expect(json(['import', file('memory.json', onWindows(graph(['Lives in Nice'])))])).toMatchObject({
    format: 'server-memory',
    replaced: 1,
    withdrawn: 1,
  })
  expect(itemsOf(json, '--standing', 'current')).toMatchObject([
    { text: 'Acme (company)', origin: 'agent' },
    { text: 'Ada works_at Acme', metadata: { from: 'Ada', to: 'Acme' } },
    { text: 'Ada (person)\nLives in Nice' },
  ])
})

it('loses only the first line of a graph when that one is broken', () => {
  const { run, json, file } = commandLine()
  file('memory.json', '// saved by hand\n{"type": "entity", "name": "Ada"}')
  expect(run(['import', 'memory.json']).stderr).toMatch(/^Line 1: [^\n]*\n$/)
  expect(standingsOf(json)).toEqual([['Ada', 'current']])
})

it('withdraws nothing for the empty file that a failed export leaves', () => {
  const { json, file } = commandLine()
  json(['import', file('export', '[{"id": "a", "memory": "Likes tea"}]')])
  expect(json(['import', file('export', '')]).withdrawn).toBe(0)
})

describe('a mem0 export', () => {
  const tea = {
    id: 'a1',
    memory: 'Likes tea',
    user_id: 'ada',
    created_at: '2024-07-01T12:00:00.123456-07:00',
    categories: ['food'],
    metadata: { source: { app: 'cafe' } },
  }
  const late = { id: 'b1', memory: 'Is late', user_id: 'bob', run_id: 'r1', role: 'user' }

  it('keeps scopes, dates, tags and metadata, and says where the memories went', () => {
    const { run, json, file } = commandLine()
    const { stdout } = run(['import', file('m', JSON.stringify({ results: [tea, late] }, null, 1))])
    expect(stdout).toMatch(/user ada: 1 new[\s\S]*user bob, session r1: 1 new[\s\S]*--within/)
    expect(itemsOf(json)).toMatchObject([
      {
        scope: { user: 'ada' },
        origin: 'agent',
        observedAt: '2024-07-01T19:00:00.123Z',
        tags: ['food'],
        metadata: { source: '{"app":"cafe"}' },
      },
      { scope: { user: 'bob', session: 'r1' }, origin: 'user' },
    ])
    const { user_id: userId, created_at: createdAt, ...rest } = tea
    for (const saved of [JSON.stringify([{ ...rest, userId, createdAt }]), jsonLines([tea, late])])
      expect(json(['import', file('n', onWindows(saved))])).toMatchObject({ stored: 0, failed: 0 })
  })

  it("is confined by --user, so that nobody gets another's memories, and moved by --across", () => {
    const { json, file } = commandLine()
    file('m.json', JSON.stringify([tea, late]))
    const report = json(['import', 'm.json', '--user', 'bob', '--across', 'session'])
    expect(report).toMatchObject({ stored: 1, outOfScope: 1 })
    expect(itemsOf(json).map(({ scope }) => scope)).toEqual([{ tenant: 'default', user: 'bob' }])
  })

  it('replaces a memory whose text changed, also back, and keeps one that is on another page', () => {
    const { json, file } = commandLine()
    json(['import', file('m.json', JSON.stringify([tea, { ...tea, id: 'a2', memory: 'Rows' }]))])
    for (const memory of ['Prefers coffee', 'Likes tea', 'Prefers coffee', 'Prefers coffee'])
      json(['import', file('m.json', JSON.stringify([{ ...tea, memory }]))])
    expect(standingsOf(json)).toEqual([
      ['Likes tea', 'superseded'],
      ['Rows', 'current'],
      ['Prefers coffee', 'superseded'],
      ['Likes tea', 'superseded'],
      ['Prefers coffee', 'current'],
    ])
  })

  it('names each bad record, and imports the rest', () => {
    const { run, file } = commandLine()
    const records = [{ ...tea, created_at: '03/04/2026' }, { id: 'x' }, tea]
    records.push({ ...tea, user_id: 'u'.repeat(300) })
    const { stdout } = run(['import', file('m.json', JSON.stringify(records)), '--json'])
    expect(JSON.parse(stdout)).toMatchObject({
      stored: 1,
      problems: [
        { record: 'record 1', message: expect.stringMatching(/^created_at: either/) },
        { record: 'record 2', message: expect.stringMatching(/^memory: /) },
        { record: 'record 4', message: expect.stringMatching(/^user: /) },
      ],
    })
  })
})

describe('an OpenLTM database', () => {
  const OPENLTM = `
    create table memories (id integer primary key, content, category, importance, confidence,
      project_scope, status, created_at, superseded_by, origin);
    insert into memories values
      (1, 'Use npm', 'workflow', 3, 1, 'shop', 'superseded', '2025-01-01 10:00:00', 2, null),
      (2, 'Use pnpm', 'workflow', 5, 0.8, 'shop', 'active', '2025-02-01 10:00:00', null, 'user'),
      (3, 'My salary', 'trivia', 2, 1, null, 'active', '2025-03-01 10:00:00', null, null),
      (4, 'Unapproved', 'gotcha', 3, 1, null, 'pending', '2025-03-01 10:00:00', null, null),
      (5, 'Old ways', 'pattern', 3, 1, 'api', 'deprecated', null, null, null);
    create table tags (id, name);
    insert into tags values (1, 'private');
    create table memory_tags (memory_id, tag_id);
    insert into memory_tags values (3, 1);
    create table memory_relations (source_memory_id, target_memory_id, relationship_type);
    insert into memory_relations values (3, 2, 'supports'), (2, 3, 'related_to');
    create table context_items (project_name, type, content);
    insert into context_items values ('shop', 'goal', 'Ship it');
    create table memory_audit (before_json);
    insert into memory_audit values ('forgotten-canary');`

  it('keeps kinds, dates, privacy, scopes, supersession and relations', () => {
    const { json, home, store } = commandLine()
    database(join(home, 'notes.md'), OPENLTM).close()
    const report = json(['import', 'notes.md'], { env: { TZ: 'Asia/Tokyo' } })
    expect(report).toMatchObject({ format: 'openltm', stored: 5, leftOut: 1, relations: 2 })
    const items = itemsOf(json)
    const [npm, pnpm, goal, salary, old] = items
    expect([npm, pnpm, goal, salary, old]).toMatchObject([
      { standing: 'superseded', validUntil: '2025-02-01T10:00:00.000Z', origin: 'agent' },
      { kind: 'workflow', importance: 5, origin: 'user', metadata: { related_to: '3' } },
      { kind: 'goal', scope: { project: 'shop' } },
      { private: true, metadata: { category: 'trivia' } },
      { standing: 'superseded' },
    ])
    expect(json(['related', pnpm.id]).relations).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ from: pnpm.id, type: 'supersedes', to: npm.id }),
        expect.objectContaining({ from: salary.id, type: 'supports', to: pnpm.id }),
      ]),
    )
    expect(bytesOf(store)).not.toContain('forgotten-canary')
    expect(json(['import', 'notes.md'])).toMatchObject({ stored: 0, withdrawn: 0 })
    renameSync(join(home, 'notes.md'), join(home, 'moved.db'))
    expect(json(['import', 'moved.db']).stored).toBe(0)
    expect(itemsOf(json)).toEqual(items)

    const more = `insert into memories (id, content) values (6, 'New');
      insert into memory_relations values (6, 2, 'refines')`
    database(join(home, 'moved.db'), more).close()
    json(['import', 'moved.db'])
    expect(json(['related', pnpm.id, '--type', 'refines']).relations).toHaveLength(1)
  })

  it("gives a repository its own project's memories and the global ones, and no others", () => {
    const { json, folder, git } = commandLine()
    const cwd = folder('shop')
    git(cwd, 'init')
    database(join(cwd, 'ltm.db'), OPENLTM).close()
    const { scopes } = json(['import', 'ltm.db'], { cwd })
    expect(scopes.map(({ scope }) => scope.project)).toEqual([
      expect.stringMatching(/^shop-/),
      undefined,
      'api',
    ])
    expect(json(['forget', '--ref', 'ltm.db', '--yes'], { cwd }).erased).toBe(5)
  })

  it('follows rows that were since superseded, forgotten or made private', () => {
    const { json, home } = commandLine()
    const source = database(join(home, 'ltm.db'), OPENLTM)
    json(['import', 'ltm.db'])
    source.exec(`
      update memories set status = 'superseded' where id = 2;
      delete from memories where id = 3;
      insert into memories (id, content) values (6, 'A diagnosis')`)
    expect(json(['import', 'ltm.db'])).toMatchObject({ withdrawn: 1 })
    source.exec('insert into memory_tags values (6, 1)').close()
    json(['import', 'ltm.db'])
    expect(itemsOf(json, '--standing', 'current')).toMatchObject([
      { text: 'Ship it' },
      { text: 'A diagnosis', private: true },
    ])
  })

  it('is read with its WAL, in use or copied, in an old version, and is left as it was', () => {
    const { json, folder } = commandLine()
    const [live, copy] = [folder('live'), folder('copy')]
    const source = database(
      join(live, 'ltm.db'),
      `pragma journal_mode = wal;
      create table Memories (ID, Content, Category);
      insert into memories values (1, 'Only in the WAL', 'Gotcha')`,
    )
    const names = ['ltm.db', 'ltm.db-wal']
    for (const name of names) copyFileSync(join(live, name), join(copy, name))
    const contents = (at) => names.map((name) => readFileSync(join(at, name)).toString('base64'))
    const before = contents(copy)
    expect(json(['import', 'copy/ltm.db']).stored).toBe(1)
    expect(json(['import', 'live/ltm.db']).duplicates).toBe(1)
    expect([contents(live), contents(copy), readdirSync(copy)]).toEqual([before, before, names])
    source.close()
  })

  it('is told from a damaged or unknown database', () => {
    const { run, file, home } = commandLine()
    database(join(home, 'other.db'), 'create table orders (id)').close()
    expect(run(['import', 'other.db']).stderr).toMatch(/not one of OpenLTM/)
    const cut = readFileSync(join(home, 'other.db')).subarray(0, 200)
    expect(run(['import', file('cut.db', cut)]).stderr).toMatch(/cannot be read as a database/)
  })
})

it('reads SuperLocalMemory as it serves its facts itself', () => {
  const { json, home } = commandLine()
  const script = `
    create table memories (memory_id, content);
    create table atomic_facts (fact_id, profile_id, content, fact_type, importance,
      observation_date, lifecycle, archive_status, quarantined, created_at);
    insert into atomic_facts values
      ('a', 'default', 'In Lyon', 'semantic', 0, '2024-01-01', 'cold', 'live', 0, '2024-02-01'),
      ('b', 'default', 'Moved', 'episodic', 1, null, 'active', null, 0, '2025-01-01 08:00:00'),
      ('c', 'default', 'Poison', 'semantic', 1, null, 'active', 'live', 1, null),
      ('d', 'default', 'Forgotten', 'semantic', 1, null, 'active', 'archived', 0, null),
      ('e', 'default', 'Erased', 'semantic', 1, null, 'active', 'live', 0, null),
      ('f', 'work', 'Go is fine', 'opinion', 0.5, null, 'warm', 'live', 0, null),
      ('g', 'work', 'Go is bad', 'opinion', 0.5, null, 'active', 'live', 0, null);
    create table correction_cases (predecessor_fact_id, successor_fact_id, status);
    insert into correction_cases values ('f', 'g', 'rejected'), ('a', 'b', 'applied');
    create table projection_tombstones (fact_id);
    insert into projection_tombstones values ('e');
    create table fact_temporal_validity (fact_id, valid_from, valid_until);
    insert into fact_temporal_validity values ('a', '2020-01-01', '2025-01-01');
    create table graph_edges (source_id, target_id, edge_type);
    insert into graph_edges values
      ('b', 'a', 'contradiction'), ('b', 'f', 'causal'), ('b', 'f', 'supersedes');`
  database(join(home, 'memory.db'), script).close()
  expect(json(['import', 'memory.db'])).toMatchObject({
    format: 'superlocalmemory',
    leftOut: 4,
    relations: 1,
  })
  expect(itemsOf(json)).toMatchObject([
    { importance: 1, standing: 'superseded', validFrom: '2020-01-01T00:00:00.000Z' },
    { kind: 'event', observedAt: '2025-01-01T08:00:00.000Z', metadata: { causal: 'f' } },
    { kind: 'opinion', standing: 'current', importance: 3, scope: { user: 'work' } },
  ])
  expect(json(['import', 'memory.db']).stored).toBe(0)
})

it('takes a replaced record of mem0 for history, and keeps one through its last day', () => {
  const { json, file } = commandLine()
  const records = [
    {
      id: 'a',
      memory: 'Lives in Lyon',
      replaced_by: 'b',
      created_at: '2024-01-01',
      updated_at: '2025-01-01',
    },
    { id: 'b', memory: 'Lives in Nice', attributed_to: 'user', expiration_date: '2999-01-01' },
  ]
  json(['import', file('m.json', JSON.stringify(records))])
  expect(itemsOf(json)).toMatchObject([
    { standing: 'superseded', validUntil: '2025-01-01T00:00:00.000Z' },
    { standing: 'current', origin: 'user', validUntil: '2999-01-02T00:00:00.000Z' },
  ])
})

it("imports OpenLTM's items before and after their promotion", () => {
  const { json, home } = commandLine()
  const script = `create table memories (id, content, category);
    create table context_items (type, content, status);
    insert into context_items values ('goal', 'Ship', 'pending_promotion'), ('goal', 'Test', 'promoted');`
  database(join(home, 'a.db'), script).close()
  expect(json(['import', 'a.db'])).toMatchObject({ stored: 2, leftOut: 0 })
})
