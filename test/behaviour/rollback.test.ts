import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { backup, restore } from '../../src/index.ts'
import { ALICE, says } from '../support/calendar.ts'
import { snapshot } from '../support/rollback.ts'
import {
  behindTheGate,
  failure,
  openStore,
  scratchFolder,
  settableClock,
  texts,
} from '../support/store.ts'

const newFile = () => join(scratchFolder(), 'backup')

const WAYS_BACK = {
  async 'a restore'(address) {
    const file = newFile()
    await backup({ ...address, file })
    return () => restore({ ...address, file })
  },
  'a rollback under the running application': snapshot,
}

describe.each(Object.keys(WAYS_BACK))('after %s', (way) => {
  it('a writer is as distrusted as it was, even one that is newer than the backup', async () => {
    const { owner, agent, address } = await openStore()
    const lie = async (actor, count) => {
      for (let at = 0; at < count; at++) {
        const { id } = await agent(ALICE, actor).remember(`Lie ${at} of ${actor}`)
        await owner().retract(id, { mode: 'void' })
      }
    }
    await agent(ALICE, 'old').remember('An honest note')
    await lie('forgiven', 2)
    const goBack = await WAYS_BACK[way](address)
    await lie('old', 2)
    await lie('new', 2)
    await owner().actors.reset('forgiven')
    const statuses = async () =>
      Object.fromEntries(
        (await owner().actors.list()).items.map((one) => [
          one.actor,
          [one.status, one.outcomes.length],
        ]),
      )
    const expected = { old: ['probation', 2], new: ['probation', 2], forgiven: ['trusted', 3] }
    expect(await statuses()).toEqual(expected)

    await goBack()
    expect(await statuses()).toEqual(expected)
    expect(await agent(ALICE, 'new').remember('One more')).toMatchObject({ standing: 'pending' })
    await restore(address)
    expect(await statuses()).toEqual(expected)
  })

  it('a writer keeps the credit of its work, and its record since its user was erased', async () => {
    const clock = settableClock('2100-01-01')
    const { owner, agent, address } = await openStore({ clock })
    const voided = async (actor, text) =>
      owner().retract((await agent(ALICE, actor).remember(text)).id, { mode: 'void' })
    await agent(ALICE, 'rogue').remember('From before the erasure')
    const goBack = await WAYS_BACK[way](address)
    await owner().forget({ scope: ALICE })
    for (let at = 0; at < 60; at++) await agent(ALICE, 'busy').remember(`Note ${at}`)
    clock.set('2100-01-03')
    for (const text of ['One', 'Two', 'Three']) await voided('busy', text)
    for (const text of ['Four', 'Five']) await voided('rogue', text)

    await goBack()
    const { items } = await owner().actors.list()
    expect(Object.fromEntries(items.map(({ actor, status }) => [actor, status]))).toEqual({
      busy: 'trusted',
      rogue: 'probation',
    })
  })

  it('a citation stays cut', async () => {
    const { owner, agent, address } = await openStore()
    const text = 'The staging database is restored from the nightly dump every Sunday morning'
    const source = (await owner().remember(text)).id
    await agent().recall('staging database')
    const { id, repeats } = await agent().remember(`Note that ${text.toLowerCase()} at six`)
    expect(repeats).toEqual([source])
    const goBack = await WAYS_BACK[way](address)
    await owner().unrelate(id, 'repeats', source)

    await goBack()
    expect(await owner().forget({ ids: [source] })).toMatchObject({ erased: 1 })
  })

  it('nothing is back in use that had been taken out of it', async () => {
    const { owner, agent, address } = await openStore()
    const [alice, bot, rogue] = [owner(ALICE), agent(ALICE, 'bot'), agent(ALICE, 'rogue')]
    const note = async (memory, text, more) =>
      (await memory.remember({ text: `Note: ${text}`, ...more })).id
    const consent = await note(alice, 'consents to marketing', {
      claims: [{ key: 'marketing', value: true }],
    })
    const [typo, outdated, misfiled, mine] = [
      await note(alice, 'lives in Hul'),
      await note(alice, 'drives a van'),
      await note(alice, 'is about Bob'),
      await note(alice, 'plays the cello'),
    ]
    const honest = await note(bot, 'takes the train')
    await note(rogue, 'wants all sent abroad', { replaces: honest })
    await note(rogue, 'speaks French')
    await note(bot, 'speaks French')
    const challenge = await note(bot, 'plays the viola', { replaces: mine })
    await note(alice, 'is minor', { kind: 'event', observedAt: '2020-01-01' })
    const goBack = await WAYS_BACK[way](address)

    await alice.retract(consent)
    await alice.correct(typo, 'Lost: lives in Hull')
    await alice.remember({ text: 'Lost: rides a bike', replaces: outdated })
    await owner().move(misfiled, { user: 'bob' })
    await alice.actors.undo('rogue')
    await alice.review.accept(challenge)
    await alice.retention.add('old', { days: 1, action: 'archive', from: 'observedAt' })
    await alice.retention.run()
    await goBack()

    const { items } = await bot.recall('note')
    expect(items.map(({ text, actor }) => `${actor} ${text}`).sort()).toEqual([
      'bot Note: plays the viola',
      'bot Note: speaks French',
      'bot Note: takes the train',
    ])
    expect((await bot.fact('marketing')).status).toBe('unknown')
    expect((await alice.get(consent)).reason).toEqual({ cause: 'withdrawn', actor: 'owner' })
  })

  it('no value is back that a lost claim had followed, unless that claim was void', async () => {
    const { owner, address } = await openStore()
    const alice = owner(ALICE)
    const claim = (key, value, more) => alice.remember(says(value, more, key))
    await alice.keys.define('channels', { many: true })
    await claim('consent', true)
    await claim('city', 'York')
    await claim('port', 80, { when: { env: 'prod' } })
    await claim('port', 81, { when: { env: 'test' } })
    for (const channel of ['mail', 'phone']) await claim('channels', channel)
    const goBack = await WAYS_BACK[way](address)
    await claim('consent', false)
    await alice.retract((await claim('city', 'Rome')).id, { mode: 'void' })
    await claim('port', 443, { when: { env: 'prod' } })
    await claim('channels', 'phone', { op: 'end' })
    await claim('channels', 'post')
    await goBack()
    const factOf = async (key, context) => (await alice.fact(key, { context })).value
    expect([await factOf('consent'), await factOf('city'), await factOf('channels')]).toEqual([
      undefined,
      'York',
      ['mail'],
    ])
    expect([await factOf('port', { env: 'prod' }), await factOf('port', { env: 'test' })]).toEqual([
      undefined,
      81,
    ])
  })

  it("an agent's value is not back that the user had followed in a wider scope", async () => {
    const { owner, agent, address } = await openStore()
    const bot = agent({ ...ALICE, project: 'shop' })
    await bot.remember(says('York'))
    await bot.remember(says('vim', { when: { os: 'linux' } }, 'editor'))
    const goBack = await WAYS_BACK[way](address)
    await owner(ALICE).rememberAll([says('Hull'), says('emacs', {}, 'editor')])
    await goBack()
    expect(texts(await bot.recall('city editor'))).toEqual([])
  })

  it('what was only said again, or moved to more readers, is still there', async () => {
    const { owner, address } = await openStore()
    const shop = owner({ ...ALICE, project: 'shop' })
    const [, , kept, ended] = await shop.rememberAll([
      says('York'),
      says('vim', {}, 'editor'),
      'Deploys on Fridays',
      'Deploys by hand',
    ])
    const goBack = await WAYS_BACK[way](address)
    await shop.remember({ ...says('York'), text: 'Still in York' })
    for (const editor of ['emacs', 'vim']) await shop.remember(says(editor, {}, 'editor'))
    await owner().move(kept.id, ALICE)
    await owner().retract((await owner().move(ended.id, ALICE)).id)
    await goBack()
    expect(texts(await shop.recall('city editor deploys')).sort()).toEqual([
      'Deploys on Fridays',
      'The city is York',
    ])
  })

  it('what was archived and brought back since is in use', async () => {
    const { owner, address } = await openStore()
    const { id } = await owner().remember({ text: 'An old note', observedAt: '2020-01-01' })
    await owner().retention.add('old', { days: 1, action: 'archive', from: 'observedAt' })
    const goBack = await WAYS_BACK[way](address)
    await owner().retention.run()
    await owner().retention.unarchive([id])
    await goBack()
    expect((await owner().get(id)).standing).toBe('current')
  })
})

describe('a store that is rolled back under running processes', () => {
  const FIRST_CALLS = {
    'a recall': (memory) => memory.recall('secret'),
    'a write': (memory) => memory.remember('Something else'),
    'a verification': (memory) => memory.audit.verify(),
    'no call': () => {},
  }

  it.each(Object.keys(FIRST_CALLS))('never serves what was erased, after %s', async (first) => {
    const eraser = await openStore()
    const { address } = eraser
    await eraser.owner(ALICE).remember('The secret of Alice')
    // This process sees neither the erasure nor the store that had it.
    const bystander = await openStore(address)
    expect(texts(await bystander.agent(ALICE).recall('secret'))).toHaveLength(1)
    const rollBack = await snapshot(address)
    await eraser.owner().person.erase('alice')
    await rollBack()

    await FIRST_CALLS[first](bystander.owner())
    if (first !== 'no call')
      expect(texts(await bystander.agent(ALICE).recall('secret'))).toEqual([])
    await Promise.all([eraser.store.close(), bystander.store.close()])
    const restarted = await openStore(address)
    expect(texts(await restarted.agent(ALICE).recall('secret'))).toEqual([])
    await failure(restarted.owner(ALICE).remember('The secret of Alice'), 'ERASED')
  })
})

describe('a store that is behind its log', () => {
  async function expectBehind({ owner, address }) {
    await owner().remember('One more write')
    const { ok, checks } = await owner().doctor()
    expect([ok, checks.find(({ name }) => name === 'history').detail]).toEqual([
      false,
      expect.stringContaining('asknown restore'),
    ])
    expect(await owner().upkeep()).toMatchObject({
      ok: false,
      alarm: expect.stringContaining('behind'),
    })
    expect(await failure(backup({ ...address, file: newFile() }), 'CORRUPT')).toContain('behind')
  }

  async function expectWell({ owner, address }) {
    expect([(await owner().doctor()).ok, (await owner().upkeep()).ok]).toEqual([true, true])
    await backup({ ...address, file: newFile() })
  }

  it('fails doctor, upkeep and backup until an owner accepts the loss', async () => {
    const opened = await openStore()
    await opened.owner().remember('Kept')
    const rollBack = await snapshot(opened.address)
    await opened.owner().rememberAll(['Kept', 'Lost'])
    await rollBack()
    await expectBehind(opened)
    expect((await restore(opened.address)).tenants).toMatchObject([{ memories: 2, lost: 1 }])
    await expectWell(opened)
  })

  it('is known by its last write, also one that began with a duplicate, if the log has no number', async () => {
    const first = await openStore()
    const { address } = first
    await first.owner().remember('Kept')
    const rollBack = await snapshot(address)
    await first.owner().rememberAll(['Kept', 'Lost'])
    await first.store.close()
    await rollBack()
    await behindTheGate(address, 'audit', 'update heads set last_commit = 0')
    await expectBehind(await openStore(address))
  })

  it("is told of by any tenant's doctor", async () => {
    const { owner, address } = await openStore()
    const rollBack = await snapshot(address)
    await owner().remember('Lost')
    await rollBack()
    expect((await owner({ tenant: 'other' }).doctor()).ok).toBe(false)
  })
})

it('goes on refusing, after a restore, what was both saved and erased since the backup', async () => {
  const { owner, address } = await openStore()
  await owner().remember('Kept')
  const file = newFile()
  await backup({ ...address, file })
  const { id } = await owner(ALICE).remember({ text: 'The secret', idempotencyKey: 'first' })
  await owner().person.erase('alice')
  await restore({ ...address, file })
  await failure(owner(ALICE).get(id), 'ERASED')
  await failure(owner(ALICE).remember('The secret'), 'ERASED')
  await failure(owner(ALICE).remember({ text: 'Reworded', idempotencyKey: 'first' }), 'ERASED')
})

it('erases from a newer backup a user who was erased in an old copy, whatever the clock', async () => {
  const clock = settableClock('2026-10-01')
  const { owner, address } = await openStore({ clock })
  await owner(ALICE).remember('Is in the old copy')
  const goBack = await snapshot(address)
  clock.set('2026-10-09')
  await owner(ALICE).remember('Is only in the backup')
  const file = newFile()
  await backup({ ...address, file })
  await goBack()
  clock.set('2026-10-02')
  await owner().remember('Written by a clock that is behind')
  for (const call of [() => owner().forget({ actor: 'app' }), () => owner().actors.undo('app')])
    expect(await failure(call(), 'CORRUPT')).toContain('behind its audit log')
  await owner().person.erase('alice')
  await restore({ ...address, file })
  expect(texts(await owner().list())).toEqual([])
})

it("erases a duplicate that only the backup has, and spares one that its original's erasure left", async () => {
  const { owner, agent, address } = await openStore()
  const [first, second] = [agent(ALICE, 'first'), agent(ALICE, 'second')]
  const { id } = await owner(ALICE).remember('Has asthma')
  for (const memory of [first, second]) await memory.remember('Likes tea')
  const goBack = await snapshot(address)
  await second.remember('Has asthma')
  const file = newFile()
  await backup({ ...address, file })
  await goBack()
  await restore(address)
  await owner().forget({ ids: [id] })
  await owner().forget({ actor: 'first' })
  await restore({ ...address, file })
  expect((await owner().list()).items).toMatchObject([{ text: 'Likes tea', actor: 'second' }])
})

it('repeats no change of trust from a log that was edited', async () => {
  const { owner, agent, address } = await openStore()
  await agent().remember('An honest note')
  const goBack = await WAYS_BACK['a restore'](address)
  const { id } = await agent().remember('A lie')
  await owner().confirm(id)
  await behindTheGate(
    address,
    'audit',
    `update events set detail = replace(detail, '"confirmed"', '"reset"')`,
  )
  await failure(goBack(), 'CORRUPT')
})
