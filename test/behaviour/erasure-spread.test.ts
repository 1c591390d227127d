import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { backup, restore } from '../../src/index.ts'
import { ALICE, calendarStore, says } from '../support/calendar.ts'
import { failure, openStore, scratchFolder, texts } from '../support/store.ts'

const [SHOP, BLOG] = [{ project: 'shop' }, { project: 'blog' }]

describe('erasing a correction', () => {
  it('takes the versions before it, and leaves those after it', async () => {
    const { owner } = await openStore()
    const ids = [(await owner().remember('Has diabetis')).id]
    for (const text of ['Has diabetes', 'Has diabetes of type 2', 'Is well'])
      ids.push((await owner().correct(ids.at(-1), text)).id)
    await owner().holds.place('case', { ids: [ids[0]] })
    await failure(owner().forget({ ids: [ids[2]] }), 'FORBIDDEN')
    await owner().holds.release('case')
    expect(await owner().forget({ ids: [ids[2]] })).toMatchObject({ erased: 3, derived: 2 })
    expect(texts(await owner().list())).toEqual(['Is well'])
  })

  it("leaves the user's memory that it only asked to correct, or that an undo gave back", async () => {
    const { owner, agent } = await openStore()
    const { id } = await owner().remember(says('York'))
    await owner().forget({ ids: [(await agent().correct(id, says('Rome'))).id] })
    await owner().review.accept((await agent().correct(id, says('Oslo'))).id)
    await owner().actors.undo('agent')
    await owner().forget({ actor: 'agent' })
    expect((await owner().list()).items).toMatchObject([{ id, standing: 'current' }])
  })
})

it("erases the turn with a fact's evidence, and says so in a dry run", async () => {
  const { store, owner } = await openStore()
  const memory = owner(ALICE)
  const { ids } = await memory.capture(['I live in Lyon. I love chess.', 'Thanks'], { thread: 't' })
  await store.ready()
  const { evidence } = await memory.fact('home.city')
  const preview = await memory.forget({ ids: evidence, dryRun: true })
  expect(preview.ids).toEqual(expect.arrayContaining([...evidence, ids[0]]))
  expect((await memory.forget({ ids: evidence })).erased).toBe(preview.erased)
  expect(texts(await memory.list())).toEqual(['Thanks'])
})

describe('a moved memory', () => {
  it.each([
    ['its old id', (id) => ({ ids: [id] })],
    ['its source', () => ({ ref: 'NOTES.md' })],
    ['the whole project', () => ({ scope: SHOP })],
  ])('goes in the new project when the old one erases %s', async (_, selection) => {
    const { owner } = await openStore()
    const { id } = await owner(SHOP).remember({ text: 'We run Postgres', ref: 'NOTES.md' })
    await owner().move(id, BLOG)
    expect((await owner(SHOP).forget(selection(id))).erased).toBe(2)
    expect(texts(await owner().list())).toEqual([])
  })

  it("stays another user's once it is theirs, and outlives the period of its old place", async () => {
    const { owner, alice, on } = await calendarStore()
    const [first, second] = await alice.rememberAll(['Bob is away in May', 'Tabs are best'])
    await owner().move(first.id, { user: 'bob' })
    await owner().move(second.id, SHOP)
    await failure(alice.forget({ ids: [first.id] }), 'FORBIDDEN')
    await owner().retention.add('short', { days: 1, action: 'erase', scope: ALICE })
    on('10-09')
    expect((await owner().retention.run()).erased).toBe(2)
    const third = await alice.remember('Bob likes tea')
    await owner().move(third.id, { user: 'bob' })
    await owner().person.erase('alice')
    expect(texts(await owner().list())).toEqual([
      'Bob likes tea',
      'Tabs are best',
      'Bob is away in May',
    ])
  })

  it('goes also where only a backup has the copy', async () => {
    const { owner, address } = await openStore()
    const [before, after] = ['before', 'after'].map((name) => join(scratchFolder(), name))
    const { id } = await owner(SHOP).remember('We run Postgres')
    await backup({ ...address, file: before })
    await owner().move(id, BLOG)
    await backup({ ...address, file: after })
    await restore({ ...address, file: before })
    await owner(SHOP).forget({ ids: [id] })
    await restore({ ...address, file: after })
    expect(texts(await owner().list())).toEqual([])
  })
})

describe('turns that retention has erased', () => {
  const OLD = ['My card was stolen', { role: 'assistant', content: 'Shall I block it?' }, 'yes']

  async function lapsed() {
    const opened = await calendarStore()
    await opened.bot.capture(OLD, { thread: 't' })
    await opened.alice.retention.add('chats', {
      days: 30,
      action: 'erase',
      memories: { kinds: ['turn'] },
    })
    expect((await opened.on('12-01').retention.run()).erased).toBe(3)
    return opened
  }

  it('are not stored again with their thread, while the same words can be said anew', async () => {
    const { bot, alice } = await lapsed()
    const later = [{ role: 'assistant', content: 'Did the new one come?' }, 'yes']
    for (const stored of [2, 0])
      expect(await bot.capture([...OLD, ...later], { thread: 't' })).toMatchObject({ stored })
    expect(texts(await alice.list())).toEqual(['yes', 'Did the new one come?'])
    expect((await bot.capture(OLD, { thread: 'another' })).stored).toBe(3)
    expect((await bot.remember('My card was stolen')).outcome).toBe('stored')
  })

  it('can be let in again, as any erased text can', async () => {
    const { bot, alice } = await lapsed()
    await alice.unblock({ scope: ALICE })
    expect((await bot.capture(OLD, { thread: 't' })).stored).toBe(3)
  })

  it('are not stored again by an import that is run twice', async () => {
    const { alice, on } = await calendarStore()
    const turn = { text: 'My card was stolen', kind: 'turn', thread: 't', idempotencyKey: 'row 1' }
    await alice.remember(turn)
    await alice.retention.add('chats', { days: 30, action: 'erase' })
    await on('12-01').retention.run()
    await failure(alice.remember(turn), 'ERASED')
  })
})
