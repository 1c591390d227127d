import { describe, expect, it } from 'vitest'
import { ALICE, says } from '../support/calendar.ts'
import { failure, openStore, texts } from '../support/store.ts'

const DENIAL = {
  effect: 'deny',
  actions: ['read'],
  who: { roles: ['agent'] },
  memories: { tags: ['health'] },
}

/** A diagnosis, a summary that cites it, and a plan that cites the summary. */
async function chain() {
  const opened = await openStore()
  const alice = opened.owner(ALICE)
  const source = await alice.remember({ text: 'Note: has asthma', tags: ['health'] })
  const summary = await alice.remember({ text: 'Note: short of breath', cites: [source.id] })
  const plan = await alice.remember({
    ...says('Davos'),
    text: 'Note: moves to Davos for the air',
    cites: [summary.id],
  })
  await alice.remember('Note: likes tea')
  await opened.owner().policy.add('health', DENIAL)
  return { ...opened, alice, bot: opened.agent(ALICE), source, summary, plan }
}

describe('a denial', () => {
  it('follows citations at any depth, in every read', async () => {
    const { alice, bot, summary, plan } = await chain()
    for (const read of [bot.recall('note'), bot.recall('note', { limit: 1 }), bot.list()])
      expect(texts(await read)).toEqual(['Note: likes tea'])
    for (const { id } of [summary, plan]) {
      await failure(bot.get(id), 'NOT_FOUND')
      await failure(bot.why(id), 'NOT_FOUND')
    }
    const views = [bot.fact('city'), bot.history('city'), bot.profile(), bot.brief()]
    expect(JSON.stringify(await Promise.all(views))).not.toMatch(/Davos|breath/)
    expect(texts(await alice.recall('note'))).toHaveLength(4)
  })

  it('is explained by the rule on the evidence, and ends with that rule', async () => {
    const { owner, bot, plan } = await chain()
    const identity = { actor: 'agent', role: 'agent', scope: ALICE }
    const explained = await owner().policy.explain({ identity, action: 'read', id: plan.id })
    expect(explained).toMatchObject({ allowed: false, reason: expect.stringContaining('health') })
    await owner().policy.remove('health')
    expect((await bot.fact('city')).value).toBe('Davos')
  })

  it('covers a correction, as an erasure does, unless that is given other citations', async () => {
    const { alice, bot, source, summary, plan } = await chain()
    await alice.correct(summary.id, 'Note: is short of breath')
    await alice.correct(plan.id, { text: 'Note: moves to Davos', cites: [] })
    const open = ['Note: likes tea', 'Note: moves to Davos']
    expect(texts(await bot.recall('note')).sort()).toEqual(open)
    await alice.forget({ ids: [source.id] })
    expect(texts(await alice.list()).sort()).toEqual(open)
  })

  it('covers a copy that is moved to another scope', async () => {
    const { owner, agent, plan } = await chain()
    const inShop = { ...ALICE, project: 'shop' }
    await owner().move(plan.id, inShop)
    expect(texts(await owner(inShop).recall('Davos'))).toHaveLength(1)
    expect(texts(await agent(inShop).recall('Davos'))).toEqual([])
  })
})
