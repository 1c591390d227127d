import { expect, it } from 'vitest'
import { verifyAuditExport, verifyReceipt } from '../../src/index.ts'
import { ALICE, calendarStore, day, ids, says } from '../support/calendar.ts'
import { everything, failure, texts } from '../support/store.ts'

const BOB = { user: 'bob' }
const NAMES = { names: ['Zoë Martin', 'zm@example.com'] }

/** Alice has memories of her own and one that she shared. Bob cites that, and mentions her. */
async function customers() {
  const opened = await calendarStore()
  const { alice, owner } = opened
  const [, , wide] = await alice.rememberAll([
    says('Oslo'),
    { text: 'note private', private: true },
    { text: 'note wide', across: ['user'] },
  ])
  const [, mention] = await owner(BOB).rememberAll([
    { text: 'note derived', cites: [wide.id] },
    "note on ZOE  MARTIN's party",
    'note on Zoe Martinez and malice',
  ])
  return { ...opened, admin: owner(), mention: mention.id }
}

it('finds the memories elsewhere that have a name as whole words, in any field', async () => {
  const { admin, owner } = await customers()
  await owner(BOB).rememberAll([
    { text: 'a', metadata: { cc: 'ZM@example.com' }, private: true },
    { text: 'b', claims: [{ key: 'boss', value: 'x', subject: 'user:alice' }] },
    { text: 'c', kind: 'turn', speaker: 'Zoë Martin' },
    '昨天和张伟开会',
  ])
  const list = (page) =>
    admin.person.find('alice', { ...page, names: [...NAMES.names, '张伟'], limit: 2 })
  expect(await list({})).toMatchObject({ own: 2, wrote: 1 })
  expect((await everything(list)).map(({ text, names }) => [text.slice(0, 7), ...names])).toEqual([
    ['昨天和张伟开会', '张伟'],
    ['c', 'Zoë Martin'],
    ['b', 'alice'],
    ['a', 'zm@example.com'],
    ['note on', 'Zoë Martin'],
  ])
})

it('exports all that is held on a person, with its claims, but what a rule withholds', async () => {
  const { admin, alice, mention } = await customers()
  await alice.retract((await alice.remember('note retracted')).id)
  const all = await everything((page) =>
    admin.person.export('alice', { ...page, ids: [mention], limit: 2 }),
  )
  expect(all.map(({ text }) => text.slice(0, 9))).toEqual([
    'note retr',
    'note on Z',
    'note wide',
    'note priv',
    'The city ',
  ])
  expect(all.at(-1).claims).toMatchObject([{ key: 'city', value: 'Oslo' }])
  await admin.policy.add('rule', { effect: 'deny', actions: ['read'], memories: { private: true } })
  expect(await alice.person.export('alice')).toMatchObject({ withheld: 1, items: { length: 3 } })
})

it('erases a person, and signs a receipt that needs no store and cannot be edited', async () => {
  const { admin, mention, store, alice, owner } = await customers()
  await alice.policy.add('mine', { effect: 'deny', actions: ['read'], who: { actors: ['x'] } })
  const shared = await admin.remember('note shared')
  await store
    .as({ actor: 'alice', role: 'owner', scope: ALICE, allowAcross: ['user'] })
    .retract(shared.id)
  const options = { ids: [mention] }
  expect(await admin.person.erase('alice', { ...options, dryRun: true })).toMatchObject({
    memories: 5,
    dryRun: true,
  })

  const receipt = await admin.person.erase('alice', options)
  expect(receipt).toMatchObject({
    action: 'erase',
    user: 'alice',
    memories: 5,
    derived: 1,
    kept: 0,
  })
  expect(texts(await admin.list())).toEqual(['note shared', 'note on Zoe Martinez and malice'])
  const traces = [await admin.why(shared.id), await admin.policy.list(), await admin.audit.list()]
  expect(JSON.stringify(traces)).not.toContain('alice')
  const { items } = await admin.audit.list({ action: 'person.erase', limit: 1 })
  expect(items).toMatchObject([{ id: receipt.id, seq: receipt.log.size, hash: receipt.log.hash }])
  await failure(owner(BOB).get(mention), 'ERASED')

  const { key } = await admin.audit.checkpoint()
  const foreign = await (await customers()).admin.person.erase('alice')
  await store.close()
  expect(verifyReceipt(JSON.parse(JSON.stringify(receipt)), { key })).toBe(true)
  expect(verifyReceipt(foreign, { key })).toBe(false)
  for (const edit of [{ memories: 6 }, { user: 'bob' }, { dryRun: true }, { key: foreign.key }])
    expect(verifyReceipt({ ...receipt, ...edit })).toBe(false)
})

it('erases what no legal hold keeps, and says on the receipt what it could not', async () => {
  const { admin, alice } = await customers()
  await admin.holds.place('case', { memories: { private: true } })
  expect(await admin.person.erase('alice')).toMatchObject({
    memories: 3,
    kept: 1,
    keptBy: ['the legal hold "case"'],
  })
  expect(texts(await alice.list())).toEqual(['note private'])
})

it('erases what was confirmed for a restriction, and nothing that was written from a scope on hold', async () => {
  const { admin, mention } = await customers()
  await admin.holds.place('case', { scope: ALICE })
  await admin.person.restrict('alice', { ids: [mention] })
  expect(await admin.person.erase('alice')).toMatchObject({ memories: 1, kept: 3 })
  await failure(admin.get(mention), 'ERASED')
})

it('restricts a person: all is kept, and nobody uses it at any time, until that is lifted', async () => {
  const { admin, alice, owner, agent, on, mention } = await customers()
  const before = ids(await admin.list())
  await admin.retention.add('all', { days: 1, action: 'erase', scope: ALICE })
  on('10-05')
  await admin.person.restrict('alice', { ids: [mention] })
  const receipt = await admin.person.restrict('alice')
  expect([verifyReceipt(receipt), receipt.action]).toEqual([true, 'restrict'])

  const left = ['note on Zoe Martinez and malice']
  for (const memory of [admin, owner(BOB), agent(BOB)])
    expect(texts(await memory.list())).toEqual(left)
  expect(texts(await admin.recall('note', { within: true, knownAt: day('10-02') }))).toEqual(left)
  expect((await alice.fact('city')).status).toBe('unknown')
  await failure(owner(BOB).get(mention), 'NOT_FOUND')
  expect(await failure(alice.remember('more'), 'FORBIDDEN')).toContain('restriction')
  expect((await admin.retention.run()).erased).toBe(0)
  expect((await admin.person.export('alice')).items).toHaveLength(4)

  await failure(alice.person.unrestrict('alice'), 'NOT_FOUND')
  await admin.person.unrestrict('alice')
  expect(ids(await admin.list())).toEqual(before)
})

it('erases the name of an actor that is named for the person, and acted only for them', async () => {
  const { owner, agent } = await calendarStore()
  for (const actor of ['alice-claude', 'alice-and-bob', 'malice']) await agent(ALICE, actor).list()
  await agent(BOB, 'alice-and-bob').list()
  await owner().person.erase('alice')
  const { items } = await owner().audit.list({ action: 'list' })
  expect(items.map(({ actor }) => actor)).toEqual([
    'alice-and-bob',
    'malice',
    'alice-and-bob',
    null,
  ])
})

it('takes no dry run for proof, and holds the log to a receipt', async () => {
  const { owner } = await customers()
  expect(verifyReceipt(await owner().person.erase('alice', { dryRun: true }))).toBe(false)
  const earlier = (await owner().audit.export()).items
  const receipt = await owner().person.erase('alice')
  expect((await owner().audit.verify({ checkpoint: receipt })).ok).toBe(true)
  expect(await verifyAuditExport(earlier, { checkpoint: receipt })).toMatchObject({ fault: 'cut' })
})
