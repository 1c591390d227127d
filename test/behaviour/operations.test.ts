import { describe, expect, it } from 'vitest'
import { connect } from '../../src/client.ts'
import { DECLARED } from '../../src/core/handle/handle.ts'
import { repository } from '../support/repository.ts'
import { serverOf } from '../support/server.ts'
import { failure, openStore } from '../support/store.ts'

const ALICE = { user: 'alice' }
const CANARY = 'canary'
const ROLES = ['reader', 'auditor', 'agent', 'owner']
const LINKS = { agent: 'supports', owner: 'depends_on' }
const DENIAL = { effect: 'deny', actions: ['read'], who: { actors: ['nobody'] } }
const SOON = { days: 1, action: 'erase' }

const PAGE = { blocks: [{ id: 'all', type: 'list' }] }

const READERS = 'owner agent reader'
const WRITERS = 'owner agent'
const REPORTS = 'owner auditor'

/** For each operation: its arguments, the roles that may call it, and what it gives a stranger. */
const CASES = {
  remember: [({ live }) => [{ text: 'x', cites: [live] }], WRITERS, 'NOT_FOUND'],
  rememberAll: [({ live }) => [[{ text: 'x', replaces: live }]], WRITERS, 'NOT_FOUND'],
  rememberEach: [() => [['x', 1]], WRITERS, 'ok'],
  recall: [() => [CANARY], READERS, 'ok'],
  recallFor: [() => [[CANARY]], READERS, 'ok'],
  disregard: [() => ['zeppelins'], WRITERS, 'ok'],
  users: [() => [], REPORTS, 'ok'],
  'audit.bundles': [() => ['ticket-1'], 'owner', 'ok'],
  capture: [() => [['Hello'], { thread: 't', extract: 'none' }], WRITERS, 'ok'],
  notice: [() => [['A page that was fetched']], READERS, 'ok'],
  reprocess: [({ live }) => [{ ids: [live] }], 'owner', 'NOT_FOUND'],
  profile: [() => [undefined, { subject: 'user:alice' }], READERS, 'ok'],
  topics: [() => [], READERS, 'ok'],
  'persona.get': [() => [{ subject: 'Ann' }], READERS, 'ok'],
  'persona.accept': [({ pattern }) => [pattern, { subject: 'Ann' }], 'owner', 'NOT_FOUND'],
  'persona.reject': [({ pattern }) => [pattern, { subject: 'Ann' }], 'owner', 'NOT_FOUND'],
  'pages.define': [() => ['other', PAGE], 'owner', 'ok'],
  'pages.get': [() => ['page'], READERS, 'NOT_FOUND'],
  'pages.list': [() => [], READERS, 'ok'],
  'pages.remove': [() => ['page'], 'owner', 'NOT_FOUND'],
  'episodes.record': [({ live }) => [{ task: 'x', used: [live] }], WRITERS, 'NOT_FOUND'],
  'episodes.evaluate': [({ episode }) => [episode, 'success'], WRITERS, 'NOT_FOUND'],
  'episodes.list': [() => [], READERS, 'ok'],
  'procedures.list': [() => [], READERS, 'ok'],
  'procedures.approve': [({ procedure }) => [procedure], 'owner', 'NOT_FOUND'],
  feedback: [({ bundle, live }) => [bundle, { useful: [live] }], WRITERS, 'NOT_FOUND'],
  'learning.get': [() => [], 'owner', 'ok'],
  'learning.reset': [() => [], 'owner', 'ok'],
  reindex: [() => [], 'owner', 'ok'],
  get: [({ live }) => [live], READERS, 'NOT_FOUND'],
  list: [() => [], READERS, 'ok'],
  why: [({ live }) => [live], READERS, 'NOT_FOUND'],
  fact: [() => ['city', { subject: 'user:alice' }], READERS, 'ok'],
  history: [() => ['city', { subject: 'user:alice' }], READERS, 'ok'],
  beliefs: [() => ['city', { subject: 'user:alice' }], READERS, 'ok'],
  'keys.used': [() => [], READERS, 'ok'],
  census: [() => [], REPORTS, 'ok'],
  'audit.readers': [({ live }) => [live], REPORTS, 'ok'],
  correct: [({ live }) => [live, 'right'], WRITERS, 'NOT_FOUND'],
  retract: [({ live }) => [live], WRITERS, 'NOT_FOUND'],
  brief: [() => [], READERS, 'ok'],
  revalidate: [({ anchored }) => [anchored], WRITERS, 'NOT_FOUND'],
  compare: [({ live }) => [live], WRITERS, 'NOT_FOUND'],
  move: [({ live }) => [live, {}], WRITERS, 'NOT_FOUND'],
  upkeep: [() => [], 'owner', 'ok'],
  export: [() => [], 'owner', 'ok'],
  import: [() => [[]], 'owner', 'ok'],
  confirm: [({ noted }) => [noted], 'owner', 'NOT_FOUND'],
  relate: [({ live, held }) => [held, 'refines', live], WRITERS, 'NOT_FOUND'],
  unrelate: [
    ({ live, held }, role) => [held, LINKS[role] ?? 'refines', live],
    WRITERS,
    'NOT_FOUND',
  ],
  related: [({ live }) => [live], READERS, 'NOT_FOUND'],
  'review.list': [() => [], 'owner', 'ok'],
  'review.accept': [({ held }) => [held], 'owner', 'NOT_FOUND'],
  'review.reject': [({ held }) => [held], 'owner', 'NOT_FOUND'],
  'review.coexist': [({ held }) => [held], 'owner', 'NOT_FOUND'],
  'keys.define': [() => ['city', { type: 'string' }], 'owner', 'ok'],
  'keys.list': [() => [], READERS, 'ok'],
  forget: [({ live }) => [{ ids: [live] }], 'owner', 'NOT_FOUND'],
  unblock: [({ erased }) => [{ ids: [erased] }], 'owner', 'NOT_FOUND'],
  erasures: [({ erased }) => [{ ids: [erased] }], READERS, 'ok'],
  doctor: [() => [], REPORTS, 'ok'],
  posture: [() => [], REPORTS, 'ok'],
  'actors.list': [() => [], REPORTS, 'ok'],
  'actors.undo': [() => [`${CANARY} bot`], 'owner', 'ok'],
  'actors.exposure': [() => [`${CANARY} bot`], REPORTS, 'ok'],
  'actors.reset': [() => [`${CANARY} bot`], 'owner', 'NOT_FOUND'],
  'policy.add': [() => ['rule', { effect: 'deny', actions: ['read'] }], 'owner', 'ok'],
  'policy.list': [() => [], REPORTS, 'ok'],
  'policy.remove': [({ rule }) => [rule], 'owner', 'NOT_FOUND'],
  'policy.explain': [
    ({ live }) => [{ identity: { actor: 'a', role: 'agent' }, action: 'read', id: live }],
    REPORTS,
    'NOT_FOUND',
  ],
  'retention.add': [() => ['rule', SOON], 'owner', 'ok'],
  'retention.list': [() => [], REPORTS, 'ok'],
  'retention.remove': [({ retention }) => [retention], 'owner', 'NOT_FOUND'],
  'retention.run': [() => [], 'owner', 'ok'],
  'retention.unarchive': [({ live }) => [[live]], 'owner', 'NOT_FOUND'],
  'holds.place': [({ live }) => ['case', { ids: [live] }], 'owner', 'NOT_FOUND'],
  'holds.list': [() => [], REPORTS, 'ok'],
  'holds.release': [({ hold }) => [hold], 'owner', 'NOT_FOUND'],
  'person.find': [(_, __, user) => [user, { names: ['note'] }], 'owner', 'ok'],
  'person.export': [({ live }, _, user) => [user, { ids: [live] }], 'owner', 'NOT_FOUND'],
  'person.erase': [({ live }, _, user) => [user, { ids: [live] }], 'owner', 'NOT_FOUND'],
  'person.restrict': [({ live }, _, user) => [user, { ids: [live] }], 'owner', 'NOT_FOUND'],
  'person.unrestrict': [() => ['carol'], 'owner', 'NOT_FOUND'],
  'audit.list': [() => [], REPORTS, 'ok'],
  'audit.verify': [() => [{ deep: true }], REPORTS, 'ok'],
  'audit.checkpoint': [() => [], REPORTS, 'ok'],
  'audit.export': [() => [{ names: true }], REPORTS, 'ok'],
  'audit.adopt': [() => [], 'owner', 'ok'],
  'tokens.create': [() => [{ actor: 'a', role: 'reader' }], 'owner', 'ok'],
  'tokens.list': [() => [], REPORTS, 'ok'],
  'tokens.revoke': [({ token }) => [token], 'owner', 'NOT_FOUND'],
  'patterns.list': [() => [], 'owner', 'ok'],
  'patterns.add': [() => ['other', 'x+'], 'owner', 'ok'],
  'patterns.remove': [() => ['badge'], 'owner', 'NOT_FOUND'],
}

const UNSIGNED = { log: undefined, signature: undefined }

/** One for each shape of result that a commit gives. */
const REPEATABLE = (
  'capture episodes.record pages.define ' +
  'remember rememberEach correct retract unrelate import forget unblock review.reject keys.define ' +
  'actors.undo policy.add holds.release retention.run person.restrict tokens.create patterns.remove'
).split(' ')

/** A store with one of everything in a scope. Each text and name there has the canary in it. */
async function filledStore(scope, name) {
  let now = Date.parse('2026-10-01')
  const checkout = name === 'revalidate' ? repository({ 'a.txt': 'a' }).root : undefined
  const opened = await openStore({ clock: () => new Date(now), checkout })
  const owner = opened.owner(scope, `${CANARY} owner`)
  const claims = [{ key: 'city', value: CANARY, subject: 'user:alice' }]
  const inputs = [
    { text: `${CANARY} note`, claims },
    'gone',
    { text: `${CANARY} page`, claims, origin: 'external' },
  ]
  const [live, erased, held] = (await owner.rememberAll(inputs)).map(({ id }) => id)
  const noted = (await opened.agent(scope, `${CANARY} bot`).remember(`${CANARY} jotting`)).id
  const anchored = (await owner.remember({ text: 'Mind it', anchors: ['a.txt'] })).id
  await owner.keys.define(CANARY)
  await owner.relate(held, LINKS.owner, live)
  await opened.agent(scope, 'the agent').relate(held, LINKS.agent, live)
  await owner.forget({ ids: [erased] })
  await owner.get(noted)
  await opened.owner().patterns.add('badge', 'B-\\d+')
  await opened.owner().person.restrict('carol')
  const bundle = (await owner.recall(CANARY)).id
  await owner.feedback(bundle, { useful: [live] })
  const rules = {
    token: (await opened.owner().tokens.create({ actor: CANARY, role: 'agent', scope })).id,
    rule: (await owner.policy.add(CANARY, DENIAL)).id,
    retention: (await owner.retention.add(CANARY, SOON)).id,
    hold: (await owner.holds.place(CANARY, { memories: { tags: ['x'] } })).id,
  }
  const derived = DERIVING.test(name) && (await derive(owner, opened.agent(scope, 'the agent')))
  now += 2 * 86_400_000
  return {
    ...opened,
    keeper: owner,
    ids: { live, erased, held, noted, anchored, bundle, ...rules, ...derived },
  }
}

const DERIVING = /^(?:profile|topics|persona|pages|episodes|procedures|export|actors.undo)/

/** A pattern, a page and a procedure that can be approved. */
async function derive(owner, agent) {
  const claims = [{ key: 'seat', value: CANARY, subject: 'Ann' }]
  await owner.rememberAll(['a', 'b', 'c'].map((thread) => ({ text: thread, thread, claims })))
  await owner.pages.define('page', { ...PAGE, title: CANARY })
  const run = { task: CANARY, steps: [CANARY], outcome: 'success' }
  for (let count = 0; count < 5; count++) await owner.episodes.record(run)
  const { id, procedure } = await agent.episodes.record(run)
  const { blocks } = await owner.persona.get({ subject: 'Ann' })
  return { pattern: blocks[2].lines[0].id, episode: id, procedure: procedure.id }
}

const methodOf = (handle, name) => name.split('.').reduce((group, key) => group[key], handle)

/** All that the scope's owner can see of its state. */
function stateOf(owner) {
  const { review, keys, actors, policy, retention, holds } = owner
  const lists = [owner, review, keys, actors, policy, retention, holds].map(({ list }) => list())
  return Promise.all([...lists, owner.learning.get()])
}

it('has a case for each declared operation, and no other', () => {
  expect(Object.keys(CASES).sort()).toEqual(DECLARED.map(({ name }) => name).sort())
})

describe.each(DECLARED)('$name', ({ name, output, permission, wholeTenant }) => {
  it('is open to its roles alone, is logged, and returns what it declares', async () => {
    const opened = await filledStore({}, name)
    const [args, allowed] = CASES[name]
    for (const role of ROLES) {
      const handle = opened[role](name === 'disregard' ? ALICE : {}, `the ${role}`)
      const call = methodOf(handle, name)(...args(opened.ids, role, 'alice'))
      const outcome = allowed.includes(role) ? 'ok' : 'FORBIDDEN'
      if (outcome === 'ok')
        expect(output.parse(await call)).toEqual(JSON.parse(JSON.stringify(await call)))
      else await failure(call, outcome)
      if (outcome === 'ok' && role === 'auditor')
        expect(JSON.stringify(await call)).not.toMatch(/canary (?:note|page|jotting)/)
      const { items } = await opened.auditor().audit.list({ actor: `the ${role}`, action: name })
      expect(items[0]).toMatchObject({ outcome, role })
    }
  })

  it.runIf(REPEATABLE.includes(name))('is done once for each Idempotency-Key', async () => {
    const opened = await filledStore({}, name)
    const { token } = await opened.owner().tokens.create({ actor: 'app', role: 'owner' })
    const { url } = await serverOf(opened.store)
    const repeating = (to, init) =>
      fetch(to, { ...init, headers: { ...init.headers, 'Idempotency-Key': 'one' } })
    const method = methodOf(connect({ url, token, fetch: repeating }), name)
    const args = CASES[name][0](opened.ids, 'owner', 'alice')
    // A receipt is signed anew, with the log as it is by then.
    const call = async () => ({
      ...(await method(...args)),
      ...(name.startsWith('person.') && UNSIGNED),
    })
    const first = await call()
    const state = await stateOf(opened.keeper)
    expect(await call()).toEqual(first)
    expect(await stateOf(opened.keeper)).toEqual(state)
    const { items } = await opened.auditor().audit.list({ actor: 'app', action: name })
    expect(items[0].repeats).toBe(items.at(-1).id)
  })

  it('shows and changes nothing of a foreign scope or tenant, in any role', async () => {
    const opened = await filledStore(ALICE, name)
    const before = await stateOf(opened.keeper)
    const [args, allowed, forStranger] = CASES[name]
    for (const scope of [
      { user: 'bob' },
      { tenant: 'other', ...(name === 'disregard' && ALICE) },
    ]) {
      const isTooNarrow = scope.user && (wholeTenant || permission === 'administer')
      for (const role of ROLES) {
        const user = scope.user ?? 'alice'
        const call = methodOf(opened[role](scope), name)(...args(opened.ids, role, user))
        const outcome = allowed.includes(role) && !isTooNarrow ? forStranger : 'FORBIDDEN'
        const answer = await (outcome === 'ok' ? call : failure(call, outcome))
        expect(JSON.stringify(answer)).not.toContain(CANARY)
      }
    }
    expect(await stateOf(opened.keeper)).toEqual(before)
  })
})
