import { createHash } from 'node:crypto'
import { copyFileSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import {
  failure,
  openStore,
  rawDatabase,
  refuseInserts,
  scratchFolder,
  tamper,
  texts,
} from '../support/store.ts'

/** A closed store whose log has `count` more events. */
async function written(count, location = scratchFolder()) {
  const opened = await openStore({ location })
  for (let n = 0; n < count; n++)
    await opened.owner({}, n < 3 ? 'first' : 'second').remember({ text: `note ${n}`, kind: 'turn' })
  await opened.store.close()
  return opened.location
}

const verify = async (location) => (await openStore({ location })).auditor().audit.verify()

describe('verify names the first bad event', () => {
  const edits = [
    'version = 2',
    "id = 'e1'",
    'at = at + 1',
    "action = 'get'",
    "outcome = 'no'",
    'actor = scope',
    "role = 'agent'",
    'scope = actor',
    "hash = 'x'",
    "detail = detail || ' '",
  ]

  it.each([
    ...edits.map((edit) => [`update events set ${edit} where seq = 3`, 'altered', 3]),
    ['delete from events where seq = 1', 'missing', 1],
    ['delete from events where seq = 4', 'missing', 4],
    ["update events set tenant = 'other' where seq = 2", 'missing', 2],
    [
      'update events set seq = -seq where seq in (2, 3); update events set seq = 5 + seq where seq < 0',
      'altered',
      2,
    ],
    ['delete from events where seq > 4', 'cut', 5],
    ['delete from events', 'cut', 1],
    [
      "insert into events select tenant, 7, version, 'e1', at, action, outcome, actor, role, scope, hash, detail from events where seq = 6",
      'altered',
      7,
    ],
    [
      'delete from events where seq > 4; update heads set (size, hash) = (select seq, hash from events where seq = 4)',
      'behind',
      5,
    ],
    ["update names set actor = 'scapegoat' where actor = 'second'", 'renamed', 4],
  ])('after: %s', async (sql, fault, at) => {
    const location = await written(6)
    tamper(location, 'audit.db', sql)
    expect(await verify(location)).toMatchObject({ ok: false, fault, at })
    await written(3, location)
    expect(await verify(location)).toMatchObject({ ok: false, at: fault === 'behind' ? 6 : at })
  })

  it('past the first page of a long log', async () => {
    const location = await written(600)
    expect(await verify(location)).toEqual({ ok: true, size: 600, anchored: true })
    tamper(location, 'audit.db', 'update events set at = 0 where seq = 555')
    expect(await verify(location)).toMatchObject({ fault: 'altered', at: 555 })
  })

  it('when the log is an old copy, or gone', async () => {
    const location = await written(2)
    const copy = join(scratchFolder(), 'audit.db')
    copyFileSync(join(location, 'audit.db'), copy)
    await written(2, location)
    copyFileSync(copy, join(location, 'audit.db'))
    expect(await verify(location)).toMatchObject({ ok: false, fault: 'behind', at: 3 })
    const other = await written(2)
    rmSync(join(other, 'audit.db'))
    expect(await verify(other)).toMatchObject({ ok: false, fault: 'behind', at: 1 })
  })
})

describe('the log outlives the store', () => {
  it('when memory.db is missing', async () => {
    const location = await written(4)
    rmSync(join(location, 'memory.db'))
    expect(await verify(location)).toEqual({ ok: true, size: 4, anchored: false })
  })

  it('when memory.db is garbage, which every other call reports and none overwrites', async () => {
    const location = await written(4)
    const garbage = 'not a database'.repeat(500)
    writeFileSync(join(location, 'memory.db'), garbage)
    const memory = (await openStore({ location })).owner()
    expect(await memory.audit.verify()).toEqual({ ok: true, size: 4, anchored: false })
    expect((await memory.audit.list({ action: 'remember' })).items).toHaveLength(4)
    expect(await failure(memory.recall('note'), 'CORRUPT')).toContain('memory.db')
    await failure(memory.remember('x'), 'CORRUPT')
    expect((await memory.audit.list({ limit: 1 })).items).toMatchObject([
      { action: 'remember', outcome: 'CORRUPT' },
    ])
    expect((await memory.doctor()).ok).toBe(false)
    expect(readFileSync(join(location, 'memory.db'), 'utf8')).toBe(garbage)
  })

  it('when a row of the store is damaged', async () => {
    const location = await written(4)
    tamper(location, 'memory.db', "update tenants set secret_patterns = '['")
    expect(await verify(location)).toEqual({ ok: true, size: 4, anchored: false })
  })

  it('in a folder of its own', async () => {
    const audit = scratchFolder()
    const { owner, store, location } = await openStore({ audit })
    await owner().remember('x')
    await store.close()
    expect(await failure(openStore({ location }), 'INVALID_INPUT')).toContain(audit)
    expect(await verify(audit)).toMatchObject({ ok: true, size: 1 })
  })
})

it('can be checked by the documented format alone', async () => {
  const events = rawDatabase(await written(3), 'audit.db')
    .prepare('select * from events order by seq')
    .all()
  const sha256 = (text) => createHash('sha256').update(text).digest('base64url')
  let previous = sha256('asknown audit genesis 1\ndefault')
  expect(events).toHaveLength(3)
  for (const {
    version,
    seq,
    id,
    at,
    action,
    outcome,
    actor,
    role,
    scope,
    detail,
    hash,
  } of events) {
    previous = sha256(
      `${previous}\n${JSON.stringify([version, seq, id, at, action, outcome, actor, role, scope, detail])}`,
    )
    expect(hash).toBe(previous)
  }
})

it('holds no text or query, and no name inside the chain', async () => {
  const { owner, store, location } = await openStore()
  const memory = owner({ user: 'zelda' }, 'ganon')
  await memory.remember({
    text: 'hookshot',
    tags: ['hookshot'],
    ref: 'hookshot',
    idempotencyKey: 'hookshot',
  })
  await memory.recall('hookshot')
  await failure(memory.get('hookshot'), 'NOT_FOUND')
  await failure(memory.remember({ hookshot: 1 }), 'INVALID_INPUT')
  await store.close()
  expect(readFileSync(join(location, 'audit.db'), 'latin1')).not.toContain('hookshot')
  const events = rawDatabase(location, 'audit.db').prepare('select * from events').all()
  expect(events).toHaveLength(4)
  expect(JSON.stringify(events)).not.toMatch(/zelda|ganon/)
})

describe('when an event cannot be written', () => {
  it('to the log, a read fails and a write keeps its event for later', async () => {
    const { owner, location } = await openStore()
    refuseInserts(location, 'audit.db', 'events')
    const { id } = await owner().remember('kept')
    await failure(owner().recall('kept'), 'UNAVAILABLE')
    await failure(owner().forget({ ids: [id] }), 'CORRUPT')
    tamper(location, 'audit.db', 'drop trigger broken')
    expect(await owner().audit.verify()).toMatchObject({ ok: true, size: 1 })
    expect(texts(await owner().recall('kept'))).toEqual(['kept'])
  })

  it('to the outbox, the write leaves nothing', async () => {
    const { owner, location } = await openStore()
    refuseInserts(location, 'memory.db', 'outbox')
    await failure(owner().remember('lost'), 'CORRUPT')
    expect(texts(await owner().recall('lost'))).toEqual([])
    expect(texts(await owner().list())).toEqual([])
  })
})

it('gets back from the outbox the events that a power cut took from the log', async () => {
  const { owner, location } = await openStore()
  await owner().rememberAll(['one'])
  await owner().rememberAll(['two'])
  tamper(location, 'audit.db', 'delete from events; delete from heads')
  expect((await owner().audit.list()).items).toMatchObject([
    { action: 'rememberAll' },
    { action: 'rememberAll' },
  ])
  expect(await owner().audit.verify()).toMatchObject({ ok: true, size: 3 })
})

describe('with a log that is not its own', () => {
  it('a store keeps its events for the right one, and erases nothing', async () => {
    const location = await written(2)
    const [log, aside] = [join(location, 'audit.db'), join(scratchFolder(), 'audit.db')]
    renameSync(log, aside)
    const astray = await openStore({ location })
    const { id } = await astray.owner().remember('meanwhile')
    expect(await failure(astray.owner().forget({ ids: [id] }), 'CORRUPT')).toContain('audit adopt')
    await astray.store.close()
    renameSync(aside, log)
    const memory = (await openStore({ location })).owner()
    expect(await memory.audit.verify()).toMatchObject({ ok: true, size: 3 })
    expect(await memory.audit.adopt()).toEqual({ adopted: false })
  })

  it('a store that is pointed at it serves nothing until it is adopted', async () => {
    const memory = (await openStore({ location: await written(2), audit: scratchFolder() })).owner()
    await failure(memory.list(), 'CORRUPT')
    expect(await memory.audit.verify()).toMatchObject({ ok: false, fault: 'behind' })
    await memory.audit.adopt()
    expect((await memory.list()).items).toHaveLength(2)
  })

  it('an owner can adopt it, which it records', async () => {
    const location = await written(2)
    rmSync(join(location, 'audit.db'))
    const memory = (await openStore({ location })).owner()
    expect(await memory.audit.adopt()).toEqual({ adopted: true })
    expect((await memory.audit.list()).items).toMatchObject([
      { action: 'audit.adopt', abandoned: { size: 2 } },
    ])
    expect((await memory.forget({ scope: { tenant: 'default' } })).erased).toBe(2)
    expect((await memory.audit.verify()).ok).toBe(true)
  })
})
