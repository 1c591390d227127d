import { expect, it } from 'vitest'
import { openStore, settableClock, texts } from '../support/store.ts'

const OLD = 'Sessions are cached in Memcached, which the platform team runs'
const NEW = 'Redis holds the cached sessions, since it survives a restart'

async function reversed(input = {}) {
  const clock = settableClock('2026-01-01')
  const { owner, agent } = await openStore({ clock })
  const memory = agent()
  await owner().rememberAll(['Invoices are numbered per office', 'Builds run on Fridays'])
  const old = await memory.remember({ text: OLD, kind: 'decision' })
  clock.set('2026-02-01')
  const { id } = await memory.remember({ text: NEW, ...input })
  const { nearest } = await memory.compare(id)
  return {
    memory,
    owner: owner(),
    old,
    id,
    nearest,
    asked: () => memory.recall('platform team Memcached'),
  }
}

it('names the nearest earlier memory, and puts the newer first in every bundle until that is settled', async () => {
  const { memory, old, id, nearest, asked } = await reversed()
  expect(nearest[0]).toMatchObject({ id: old.id, text: OLD })
  for (const bundle of [await asked(), await memory.brief()]) {
    expect(bundle.items).toMatchObject([
      { id },
      { id: old.id, standing: 'current', mayDisagreeWith: [id] },
    ])
    expect(bundle.text).toContain(`may disagree with the newer [${id}]`)
  }
  expect((await memory.related(id)).relations).toEqual([])
  expect(texts(await memory.recall('Memcached', { knownAt: '2026-01-15' }))).toEqual([OLD])
  await memory.relate(id, 'supersedes', old.id)
  expect(texts(await memory.recall('cached sessions'))).toEqual([NEW])
})

it.each(
  Object.entries({
    'a relation says that both hold': ({ memory, id, old }) => memory.relate(id, 'refines', old.id),
    'the newer is taken back': ({ memory, id }) => memory.retract(id),
    'the newer is erased': ({ owner, id }) => owner.forget({ ids: [id] }),
  }),
)('gives the older alone once %s', async (_, settle) => {
  const pair = await reversed()
  await settle(pair)
  expect((await pair.asked()).text).not.toMatch(/Redis|disagree/)
})

it('brings nothing from outside along', async () => {
  expect(texts(await (await reversed({ origin: 'external' })).asked())).toEqual([OLD])
})

it('briefs what is of importance 5, of any kind, and workflows', async () => {
  const memory = (await openStore()).owner()
  const rules = Array.from({ length: 30 }, (_, at) => ({ text: `Rule ${at}`, kind: 'constraint' }))
  await memory.rememberAll([
    { text: 'Vital', importance: 5 },
    'Plain',
    { text: 'Steps', kind: 'workflow' },
    ...rules,
  ])
  expect(texts(await memory.brief({ limit: 3 }))).toEqual(['Vital', 'Rule 29', 'Steps'])
})
