import { expect, it } from 'vitest'
import { itemsOf } from '../../src/model/page.ts'
import { openStore, settableClock, texts } from '../support/store.ts'

const ALICE = { user: 'alice' }
const day = (number) => `2026-01-${String(number).padStart(2, '0')}`
const city = (value, fields = {}) => ({
  text: `I live in ${value}`,
  claims: [{ key: 'city', value }],
  ...fields,
})

async function exported(memory, options = {}) {
  const records = []
  for await (const record of itemsOf((page) => memory.export(page.cursor ? page : options)))
    records.push(record)
  return records
}

/** A step on each day. */
async function eventfulStore() {
  const clock = settableClock(day(1))
  const opened = await openStore({ clock })
  const [alice, bot] = [opened.owner(ALICE), opened.agent(ALICE)]
  const ids = {}
  const save =
    (name, input, by = alice) =>
    async () => {
      ids[name] = (await by.remember(input)).id
    }
  const steps = [
    () => alice.keys.define('pets', { many: true }),
    save('oslo', city('Oslo')),
    save('lyon', city('Lyon', { validFrom: day(2), private: false, tags: ['home'] })),
    save('rome', city('Rome')),
    save('pets', {
      text: 'I live with pets',
      claims: ['cat', 'dog'].map((value) => ({ key: 'pets', value })),
    }),
    save('page', city('Bonn', { origin: 'external' }), bot),
    () => alice.relate(ids.pets, 'depends_on', ids.rome),
    () => bot.remember({ text: 'She does not live in Oslo', replaces: ids.oslo }),
    () => alice.review.accept(ids.page),
    () => alice.correct(ids.lyon, city('Nice')),
    () => alice.forget({ ids: [ids.rome] }),
    () => alice.remember({ text: 'Where I live is secret', private: true, cites: [ids.oslo] }),
    () => alice.remember({ text: 'All live on Earth', across: ['user'] }),
  ]
  for (const [at, step] of steps.entries()) {
    clock.set(day(at + 1))
    await step()
  }
  clock.set(day(20))
  return { ...opened, clock, ids }
}

it('imports back to the same answers at every pair of times, and adds nothing a second time', async () => {
  const { owner, clock } = await eventfulStore()
  const copy = await openStore({ clock })
  const records = await exported(owner())
  for (const record of records) expect((await copy.owner().import([record])).refused).toEqual([])
  const answers = async (memory, moment) => {
    const { id: _, ...bundle } = await memory.recall('where do I live?', moment)
    return [
      bundle,
      await memory.list(moment),
      await memory.fact('city', moment),
      await memory.fact('pets', moment),
    ]
  }
  const days = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13].map(day)
  for (const knownAt of days) {
    for (const validAt of [day(2), day(4), day(7), day(15)]) {
      const moment = { validAt, knownAt }
      expect(await answers(copy.owner(ALICE), moment)).toEqual(await answers(owner(ALICE), moment))
    }
  }
  expect(await copy.owner().import(records)).toMatchObject({ stored: 0, duplicates: 8 })
  expect(await exported(copy.owner())).toEqual(records)
  expect((await copy.owner().audit.verify({ deep: true })).ok).toBe(true)
  await copy.owner().forget({ scope: ALICE })
  expect(texts(await copy.owner().list())).toEqual([])
})

it('brings back nothing that was erased, nor what cites it', async () => {
  const { owner, ids } = await eventfulStore()
  const records = await exported(owner())
  await owner().forget({ ids: [ids.oslo] })
  expect(await owner().import(records)).toMatchObject({ stored: 0, erased: 2 })
})

it('leaves the past of a store in use as it was, and keeps to the scope', async () => {
  const { owner, clock } = await eventfulStore()
  const copy = await openStore({ clock })
  await copy.owner().remember('later')
  const records = await exported(owner())
  expect(
    (await copy.owner({ user: 'bob' }).import(records, { dryRun: true })).refused,
  ).toHaveLength(9)
  expect(await copy.owner().import([{ type: 'memory' }, ...records])).toMatchObject({
    stored: 8,
    redated: 8,
    refused: [{ position: 0 }],
  })
  expect(texts(await copy.owner().list({ knownAt: day(19) }))).toEqual([])
  expect(JSON.stringify(await exported(owner({ user: 'bob' })))).not.toMatch(/alice|Oslo/)
})

/** A project whose own memories are tied in every way to private and global ones. */
async function entangledProject() {
  const opened = await openStore()
  const [all, shop] = [opened.owner(), opened.owner({ project: 'shop' })]
  const hide = (text, fields = {}, by = shop) => by.remember({ text, private: true, ...fields })
  const pet = (value, fields = {}) => ({ claims: [{ key: 'pets', value, ...fields }] })
  await all.keys.define('pets', { many: true })
  await all.keys.define('hush.global')
  await shop.keys.define('hush.salary')
  await shop.keys.define('unused')
  const wide = await all.remember({ text: 'hush', claims: [{ key: 'hush.global', value: 1 }] })
  const paid = await hide('hush pay', { claims: [{ key: 'hush.salary', value: 1 }] })
  await shop.remember({ text: 'Two pets', claims: [...pet('cat').claims, ...pet('dog').claims] })
  const cites = await shop.remember({ text: 'Cites', cites: [wide.id] })
  await shop.relate(cites.id, 'depends_on', wide.id)
  await shop.relate(cites.id, 'supports', paid.id)
  const old = await shop.remember('Replaced')
  const newer = await hide('hush newer', { replaces: old.id })
  const draft = await hide('hush draft')
  await shop.remember({ text: 'Replaces', replaces: draft.id, private: false })
  const moved = await shop.move((await shop.remember('Moved')).id, {})
  const inSession = opened.owner({ project: 'shop', session: 'hush' })
  const snake = pet('hush snake', { when: { place: 'hush' } })
  const erased = [await hide('hush gone'), await all.remember('hush gone too')]
  await hide('hush snake', snake)
  await hide('hush session', {}, inSession)
  const open = [
    await shop.remember({ text: 'A snake', ...snake }),
    await inSession.remember('Of a session'),
  ]
  await all.forget({ ids: [...erased, ...open].map(({ id }) => id) })
  const hidden = [wide, paid, newer, draft, moved, ...erased].map(({ id }) => id)
  return { shop, hidden }
}

it("has a narrower scope's own open memories, no trace of the others, and imports whole", async () => {
  const { shop, hidden } = await entangledProject()
  const records = await exported(shop)
  expect(JSON.stringify(records)).not.toMatch(new RegExp(['hush', ...hidden].join('|')))
  expect(records.flatMap(({ key }) => key ?? [])).toEqual(['pets', 'unused'])
  expect((await shop.export()).leftOut).toEqual({ private: 5, outside: 2 })

  const copy = (await openStore()).owner({ project: 'shop' })
  expect(await copy.import(records)).toMatchObject({ stored: 5, erased: 0, refused: [] })
  const { items } = await copy.list()
  expect(items.map(({ text, standing }) => `${text}: ${standing}`)).toEqual([
    'Moved: retracted',
    'Replaces: current',
    'Replaced: superseded',
    'Cites: current',
    'Two pets: current',
  ])
  for (const { id } of items) {
    expect(JSON.stringify([await copy.why(id), await copy.related(id)])).not.toContain('undefined')
  }
  expect((await copy.fact('pets')).value).toEqual(['cat', 'dog'])
})

it('adds the private memories of a narrower scope when it is asked to, on every page', async () => {
  const { shop } = await entangledProject()
  const records = await exported(shop, { includePrivate: true })
  expect(records.filter((one) => one.type === 'memory' && one.private)).toHaveLength(5)
  expect(records.filter(({ type, scope }) => type === 'memory' && !scope.project)).toEqual([])
})
