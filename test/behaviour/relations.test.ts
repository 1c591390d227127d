import { describe, expect, it } from 'vitest'
import { ALICE, calendarStore, day, ids, says, standingOf } from '../support/calendar.ts'
import { failure, texts } from '../support/store.ts'

async function decided() {
  const store = await calendarStore()
  const { alice, from } = store
  const constraint = await from('10-01', { ...says('EU', {}, 'region'), kind: 'constraint' })
  const decision = await from('10-01', { text: 'We host with Hetzner', kind: 'decision' })
  await alice.relate(decision, 'depends_on', constraint)
  return { ...store, constraint, decision }
}

describe('a dependency', () => {
  it('comes along with what depends on it, within the limit and the filters', async () => {
    const { bot, constraint, decision } = await decided()
    const bundle = await bot.recall('hetzner')
    expect(bundle.items).toMatchObject([{ id: decision }, { id: constraint, broughtBy: decision }])
    expect(bundle.text).toContain(`[${decision}] depends on it`)
    expect(ids(await bot.recall('hetzner', { limit: 1 }))).toEqual([decision])
    expect(ids(await bot.recall('hetzner', { kinds: ['decision'] }))).toEqual([decision])
    expect(ids(await bot.recall('region'))).toEqual([constraint])
  })

  it.each([
    ['replaced', (memory, id) => memory.remember({ text: 'Anywhere', replaces: id }), 'superseded'],
    ['followed', (memory) => memory.remember(says('US', {}, 'region')), 'superseded'],
    ['withdrawn', (memory, id) => memory.retract(id), 'retracted'],
    ['corrected', (memory, id) => memory.correct(id, 'The UK'), 'retracted'],
  ])('that is %s makes it stale, with the reason', async (_, change, fate) => {
    const { on, bot, alice, constraint, decision } = await decided()
    await change(on('10-02'), constraint)
    const { items, text } = await bot.recall('hetzner')
    const reason = { cause: `dependency_${fate}`, memory: constraint }
    expect(items).toMatchObject([{ id: decision, standing: 'stale', reason }])
    expect(text).toContain(`stale (it depends on ${constraint}, which is ${fate})`)
    expect((await alice.why(decision)).history.at(-1)).toMatchObject({
      at: day('10-02'),
      ...reason,
    })
    expect(await standingOf(bot, decision, { knownAt: day('10-01') })).toBe('current')
  })

  it('leaves it stale when repeated or erased, until the relation ends', async () => {
    const { alice, constraint, decision } = await decided()
    await alice.retract(constraint)
    const again = await alice.remember({ text: 'We host with Hetzner', kind: 'decision' })
    expect(again).toMatchObject({ outcome: 'duplicate', standing: 'stale' })
    await alice.forget({ ids: [constraint] })
    expect(await standingOf(alice, decision)).toBe('stale: dependency_erased')
    expect((await alice.unrelate(decision, 'depends_on', constraint)).standing).toBe('current')
  })

  it('that is erased can be let go by the agent that named it', async () => {
    const { alice, bot, constraint } = await decided()
    const { id } = await bot.remember('A plan')
    await bot.relate(id, 'depends_on', constraint)
    await alice.forget({ ids: [constraint] })
    expect((await bot.unrelate(id, 'depends_on', constraint)).standing).toBe('current')
  })

  it("cannot be used by an agent to make the user's memory stale", async () => {
    const { bot, constraint, decision } = await decided()
    const own = await bot.remember('A guess')
    await failure(bot.relate(decision, 'depends_on', own.id), 'FORBIDDEN')
    await failure(bot.relate(constraint, 'depends_on', decision), 'FORBIDDEN')
    await failure(bot.unrelate(decision, 'depends_on', constraint), 'FORBIDDEN')
  })

  it('that is private or in another scope stays behind', async () => {
    const { alice, owner, bot } = await calendarStore()
    const { id } = await alice.remember('A decision')
    const secret = await alice.remember({ text: 'secret', private: true })
    const narrow = await owner({ ...ALICE, project: 'shop' }).remember('narrow')
    for (const other of [secret, narrow]) await alice.relate(id, 'depends_on', other.id)
    for (const memory of [alice, bot]) expect(ids(await memory.recall('decision'))).toEqual([id])
    expect(ids(await alice.recall('decision', { includePrivate: true }))).toEqual([id, secret.id])
  })
})

describe('related', () => {
  async function ring(inputs) {
    const store = await calendarStore()
    const chain = (await store.alice.rememberAll(inputs)).map(({ id }) => id)
    for (const [at, id] of chain.entries())
      await store.alice.relate(id, 'supports', chain[(at + 1) % chain.length])
    return { ...store, chain }
  }

  it('walks a cycle once, as deep and as far as it is asked', async () => {
    const { alice, chain } = await ring([...'abcdef'])
    const walk = async (options) => texts(await alice.related(chain[0], options)).join('')
    expect(await walk()).toBe('bfce')
    expect(await walk({ depth: 5, direction: 'out' })).toBe('bcdef')
    expect(await walk({ depth: 1, direction: 'in' })).toBe('f')
    expect(await walk({ types: ['refines'] })).toBe('')
    const whole = await alice.related(chain[0], { depth: 5 })
    expect(whole.items.map(({ depth }) => depth)).toEqual([1, 1, 2, 2, 3])
    expect(whole.relations).toHaveLength(6)
    expect(whole.relations[0]).toMatchObject({ actor: 'alice', origin: 'user', inferred: false })
    expect(await alice.related(chain[0], { limit: 2 })).toMatchObject({ truncated: true })
    await failure(alice.related(chain[0], { depth: 6 }), 'INVALID_INPUT')
  })

  it('never passes through a memory that the caller may not see', async () => {
    const { bot, chain } = await ring(['a', { text: 'b', private: true }, 'c', 'd'])
    const found = await bot.related(chain[0], { depth: 5, direction: 'out' })
    expect(found).toEqual({ items: [], relations: [], truncated: false })
    await failure(bot.relate(chain[0], 'refines', chain[1]), 'NOT_FOUND')
  })

  it('has each relation once, from when it was made until it ended', async () => {
    const { on, alice } = await calendarStore()
    const [a, b] = (await alice.rememberAll(['a', 'b'])).map(({ id }) => id)
    for (const date of ['10-02', '10-03']) await on(date).relate(a, 'refines', b)
    await on('10-04').unrelate(a, 'refines', b)
    const counts = []
    for (const date of ['10-01', '10-03', '10-04'])
      counts.push((await alice.related(a, { knownAt: day(date) })).relations.length)
    expect(counts).toEqual([0, 1, 0])
    await failure(alice.unrelate(a, 'refines', b), 'NOT_FOUND')
    await failure(alice.relate(a, 'refines', a), 'INVALID_INPUT')
  })
})

it('does not let two memories supersede each other', async () => {
  const { alice } = await calendarStore()
  const [a, b] = (await alice.rememberAll(['a', 'b'])).map(({ id }) => id)
  await alice.relate(b, 'supersedes', a)
  await failure(alice.relate(a, 'supersedes', b), 'CONFLICT')
})
