import { describe, expect, it } from 'vitest'
import { ALICE, calendarStore, day, ids, says } from '../support/calendar.ts'
import { failure, openStore, texts } from '../support/store.ts'

const deny = (actions, rest = {}) => ({ effect: 'deny', actions: [actions].flat(), ...rest })
const allow = (actions, rest) => ({ effect: 'allow', actions: [actions].flat(), ...rest })
const HEALTH = { memories: { tags: ['health'] } }

/** What both recall and list give, which must be the same. */
async function readable(memory, options) {
  const recalled = texts(await memory.recall('note', options)).sort()
  expect(texts(await memory.list(options)).sort()).toEqual(recalled)
  return recalled.map((text) => text.slice('note '.length))
}

describe('a denial', () => {
  it.each([
    [{ memories: { kinds: ['gotcha', 'goal'] } }, ['alice', 'page', 'tagged']],
    [{ memories: { tags: ['health', 'money'] } }, ['alice', 'gotcha', 'page']],
    [{ memories: { origins: ['external'] } }, ['alice', 'gotcha', 'tagged']],
    [{ memories: { kinds: ['gotcha'], tags: ['health'] } }, ['alice', 'gotcha', 'page', 'tagged']],
    [{ scope: ALICE }, ['gotcha', 'page', 'tagged']],
    [{}, []],
  ])('of %j leaves %j', async (coverage, left) => {
    const { owner, agent } = await openStore()
    await owner().rememberAll([
      { text: 'note gotcha', kind: 'gotcha' },
      { text: 'note tagged', tags: ['x', 'health'] },
      { text: 'note page', origin: 'external' },
    ])
    await owner(ALICE).remember('note alice')
    await owner().policy.add('rule', deny('read', coverage))
    expect(await readable(agent(ALICE))).toEqual(left)
  })

  it('is for those whom it names, less its exceptions, by actor, role and purpose', async () => {
    const { owner, agent, reader } = await openStore()
    await owner().remember({ text: 'note x', tags: ['health'] })
    const who = { roles: ['agent', 'reader'] }
    const except = { actors: ['nurse'], purposes: ['care'] }
    await owner().policy.add('rule', deny('read', { ...HEALTH, who, except }))
    for (const memory of [owner(), agent({}, 'nurse', 'Care')])
      expect(await readable(memory)).toEqual(['x'])
    for (const memory of [reader(), agent({}, 'nurse'), agent({}, 'bot', 'care')])
      expect(await readable(memory)).toEqual([])
    expect((await owner().audit.list({ actor: 'bot' })).items[0].purpose).toBe('care')
  })

  it('hides a memory from every way to it, at once, in the past too, and from another process', async () => {
    const { alice, from, on, address, clock } = await calendarStore()
    const bot = (await openStore({ ...address, clock })).agent(ALICE)
    const open = await from('10-01', says('Oslo'))
    const secret = await from('10-02', { ...says('Clinic'), tags: ['health'], cites: [open] })
    await alice.relate(open, 'supports', secret)
    expect((await bot.fact('city')).value).toBe('Clinic')

    await on('10-05').policy.add('rule', deny('read', { ...HEALTH, who: { roles: ['agent'] } }))
    const knownAt = day('10-03')
    const answers = [
      ...[await bot.recall('city Clinic'), await bot.recall('city Clinic', { knownAt })],
      ...[await bot.list({ knownAt }), await bot.why(open), await bot.related(open)],
      ...[await bot.fact('city', { knownAt }), await bot.history('city')],
    ]
    expect(JSON.stringify(answers)).not.toMatch(new RegExp(`Clinic|${secret}`))
    expect((await bot.fact('city')).status).toBe('unknown')
    await failure(bot.get(secret, { knownAt }), 'NOT_FOUND')
    await failure(bot.remember({ text: 'x', cites: [secret] }), 'NOT_FOUND')

    await alice.policy.remove('rule')
    expect((await bot.get(secret)).id).toBe(secret)
  })

  it('filters before ranking, so scores and pages are those of a store without the memories', async () => {
    const [{ owner, agent }, plain] = [await openStore(), await openStore()]
    const open = ['tea with milk', 'green tea', 'coffee']
    const crowd = Array.from({ length: 300 }, (_, n) => ({
      text: `tea tea ${n}`,
      tags: ['health'],
    }))
    await owner().rememberAll([...open, ...crowd])
    await plain.owner().rememberAll(open)
    await owner().policy.add('rule', deny('read', HEALTH))
    const scores = async (memory) =>
      (await memory.recall('tea', { limit: 2 })).items.map(({ text, score }) => [text, score])
    expect(await scores(agent())).toEqual(await scores(plain.agent()))
    expect(texts(await agent().list({ limit: 2 }))).toEqual(['coffee', 'green tea'])
  })

  it('refuses writes, verdicts and erasures by its name, and cannot lock its owner out', async () => {
    const { owner, agent } = await openStore()
    const page = { ...says('Oslo'), tags: ['health'], origin: 'external' }
    const { id } = await agent().remember(page)
    await owner().policy.add('hands off', deny(['write', 'review', 'erase'], HEALTH))
    for (const attempt of [
      () => agent().remember({ text: 'x', tags: ['health'] }),
      () => agent().retract(id),
      () => agent().remember({ text: 'x', replaces: id }),
      () => owner().review.accept(id),
      () => owner().actors.undo('agent'),
      () => owner().forget({ ids: [id] }),
    ])
      expect(await failure(attempt(), 'FORBIDDEN')).toContain('"hands off"')
    await agent().remember('untagged')
    await owner().policy.remove('hands off')
    expect((await owner().forget({ ids: [id] })).erased).toBe(1)
  })

  it('is not escaped by writing across its scope', async () => {
    const { owner, agent } = await openStore()
    await owner().policy.add('rule', deny('write', { scope: { session: 's' } }))
    await failure(agent({ session: 's' }).remember({ text: 'x', across: ['session'] }), 'FORBIDDEN')
  })
})

describe('a grant', () => {
  const NURSE = { who: { actors: ['nurse'] } }

  it('opens private memories only if it asks for them, and only in the scope of the caller', async () => {
    const { owner, agent } = await openStore()
    await owner(ALICE).remember({ ...says('Clinic'), text: 'note alice', private: true })
    await owner({ user: 'bob' }).remember({ text: 'note bob', private: true })
    await owner().policy.add('rule', allow('read', NURSE))
    expect(await readable(agent(ALICE, 'nurse'))).toEqual([])
    const second = await owner().policy.add(
      'rule',
      allow('read', { ...NURSE, memories: { private: true } }),
    )
    expect(second).toMatchObject({ covers: 2, replaced: expect.any(String) })
    expect(await readable(agent(ALICE, 'nurse'))).toEqual(['alice'])
    expect((await agent(ALICE, 'nurse').fact('city')).value).toBe('Clinic')
    expect(await readable(agent(ALICE))).toEqual([])
    expect((await owner().policy.list()).items).toHaveLength(1)
  })

  it('expires, and loses to a denial', async () => {
    const { alice, agent, on } = await calendarStore()
    await alice.rememberAll([
      { text: 'note a', private: true },
      { text: 'note b', private: true, tags: ['health'] },
    ])
    const expiresAt = day('10-10')
    await alice.policy.add(
      'grant',
      allow('read', { ...NURSE, memories: { private: true }, expiresAt }),
    )
    await alice.policy.add('denial', deny('read', HEALTH))
    expect(await readable(agent(ALICE, 'nurse'))).toEqual(['a'])
    on('10-10')
    expect(await readable(agent(ALICE, 'nurse'), { knownAt: day('10-05') })).toEqual([])
  })

  it('shares what it selects with another scope, to be read and no more', async () => {
    const { owner, agent } = await openStore()
    const docs = owner({ project: 'docs' })
    const [{ id }] = await docs.rememberAll([{ text: 'note style', tags: ['guide'] }, 'note other'])
    const rule = allow('read', { scope: { project: 'docs' }, memories: { tags: ['guide'] } })
    const shared = { ...rule, sharedWith: { project: 'shop' } }
    await failure(docs.policy.add('rule', shared), 'FORBIDDEN')
    await owner().policy.add('rule', shared)
    expect(await readable(agent({ project: 'shop' }))).toEqual(['style'])
    expect(await readable(agent({ project: 'blog' }))).toEqual([])
    await failure(owner({ project: 'shop' }).retract(id), 'NOT_FOUND')
    await failure(owner({ project: 'shop' }).forget({ ids: [id] }), 'NOT_FOUND')
  })

  it('gives a role no more than it selects', async () => {
    const { owner, reader, auditor } = await openStore()
    await owner().rememberAll([{ text: 'note sample', tags: ['sample'] }, 'note other'])
    const samples = { memories: { tags: ['sample'] } }
    await owner().policy.add('look', allow('read', { ...samples, who: { roles: ['auditor'] } }))
    await owner().policy.add('jot', allow('write', { ...samples, who: { roles: ['reader'] } }))
    expect(await readable(auditor())).toEqual(['sample'])
    const { id } = await reader().remember({ text: 'x', tags: ['sample'] })
    expect((await reader().get(id)).origin).toBe('agent')
    await failure(reader().remember('x'), 'FORBIDDEN')
    await failure(reader().remember({ text: 'y', tags: ['sample'], origin: 'user' }), 'FORBIDDEN')
  })
})

it("keeps a wider owner's rule from a narrower one, and a narrower one's within its scope", async () => {
  const { owner, agent } = await openStore()
  const { id } = await owner().policy.add('rule', deny('erase', { scope: ALICE }))
  for (const name of ['rule', id]) await failure(owner(ALICE).policy.remove(name), 'NOT_FOUND')
  await failure(owner(ALICE).policy.add('x', deny('read', { scope: { user: 'bob' } })), 'FORBIDDEN')
  const own = await owner(ALICE).policy.add('rule', deny('read'))
  await owner().remember('note all')
  expect(await readable(agent({ user: 'bob' }))).toEqual(['all'])
  expect(ids(await owner(ALICE).policy.list())).toEqual([own.id])
  const first = await owner().policy.list({ limit: 1 })
  expect([...ids(first), ...ids(await owner().policy.list({ cursor: first.cursor }))]).toEqual([
    own.id,
    id,
  ])
  await owner().policy.remove(own.id)
})

it.each([
  [allow('read'), 'who'],
  [allow('erase', { who: { actors: ['a'] } }), 'actions'],
  [deny('read', { sharedWith: ALICE }), 'sharedWith'],
  [deny('read', { who: {} }), 'who'],
  [deny('read', { memories: { tags: [] } }), 'memories.tags'],
  [deny('read', { expiresAt: '2020-01-01' }), 'expiresAt'],
  [deny('read', { scope: { user: undefined } }), 'scope.user'],
])('refuses the rule %j for its %s', async (rule, field) => {
  const attempt = (await openStore()).owner().policy.add('rule', rule)
  expect(await failure(attempt, 'INVALID_INPUT')).toContain(`${field}:`)
})

it('explains each request just as the gate decides it', async () => {
  const { owner, store } = await openStore()
  const inputs = ['plain', { text: 'a', tags: ['health'] }, { text: 'b', private: true }]
  const [plain, health, hidden] = (await owner(ALICE).rememberAll(inputs)).map(({ id }) => id)
  await owner().policy.add('no health', deny('read', { ...HEALTH, except: { purposes: ['care'] } }))
  await owner().policy.add(
    'care',
    allow('read', { who: { purposes: ['care'] }, memories: { private: true } }),
  )
  await owner().holds.place('case', { ids: [plain] })
  const wide = (await owner().remember('wide')).id
  const bot = { actor: 'bot', role: 'agent', scope: ALICE }
  const boss = { ...bot, role: 'owner' }
  for (const [identity, action, id, expected] of [
    [bot, 'read', plain, [true, 'role']],
    [bot, 'read', health, [false, 'no health']],
    [bot, 'read', hidden, [false, 'default']],
    [{ ...bot, purpose: 'care' }, 'read', hidden, [true, 'care']],
    [{ ...bot, scope: { user: 'bob' } }, 'read', plain, [false, 'scope']],
    [{ ...bot, role: 'reader' }, 'write', plain, [false, 'default']],
    [bot, 'write', health, [false, 'no health']],
    [bot, 'write', wide, [false, 'scope']],
    [bot, 'erase', health, [false, 'default']],
    [boss, 'erase', plain, [false, 'case']],
    [boss, 'erase', health, [true, 'role']],
  ]) {
    const { allowed, decidedBy, rule } = await owner().policy.explain({ identity, action, id })
    expect([allowed, rule?.name ?? decidedBy]).toEqual(expected)
    const { get, retract, forget } = store.as(identity)
    const attempt = { read: get, write: retract, erase: () => forget({ ids: [id] }) }[action](id)
    expect(await attempt.then(Boolean, () => false)).toBe(allowed)
  }
  const described = { identity: bot, action: 'read', memory: { tags: ['health'] } }
  expect((await owner().policy.explain(described)).reason).toContain('"no health"')
})
