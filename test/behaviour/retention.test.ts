import { describe, expect, it } from 'vitest'
import { ALICE, calendarStore, day, ids, says, standingOf } from '../support/calendar.ts'
import { failure, texts } from '../support/store.ts'

const tagged = (...tags) => tags.map((tag) => ({ text: `note ${tag}`, tags: [tag] }))
const after = (days, action, ...tags) => ({
  days,
  action,
  ...(tags.length > 0 && { memories: { tags } }),
})

describe('retention', () => {
  it('applies several rules at once, the strongest first, just as its dry run shows', async () => {
    const { alice, on } = await calendarStore()
    const [chat, old, other] = await alice.rememberAll(tagged('chat', 'old', 'other'))
    const [derived] = await on('10-09').rememberAll([
      { text: 'note derived', cites: [chat.id] },
      { text: 'note new', tags: ['chat'] },
    ])
    await alice.retention.add('look', after(10, 'notify'))
    await alice.retention.add('shelve', {
      ...after(10, 'archive', 'old', 'chat'),
      framework: 'HIPAA',
    })
    await alice.retention.add('chats', { ...after(10, 'erase', 'chat'), framework: 'GDPR' })
    expect(await on('10-10').retention.run()).toMatchObject({ erased: 0, archived: 0, notified: 0 })

    const effect = {
      rules: [
        { name: 'chats', framework: 'GDPR', due: 1, ids: [chat.id] },
        { name: 'shelve', framework: 'HIPAA', due: 1, ids: [old.id] },
        { name: 'look', due: 1, ids: [other.id] },
      ],
      ...{ erased: 2, derived: 1, derivedIds: [derived.id], archived: 1, notified: 1 },
    }
    expect(await on('10-11').retention.run({ dryRun: true })).toMatchObject(effect)
    expect((await alice.recall('note')).items).toHaveLength(5)
    expect(await alice.retention.run()).toMatchObject(effect)
    expect(texts(await alice.recall('note')).sort()).toEqual(['note new', 'note other'])
    await failure(alice.get(chat.id), 'ERASED')
    const { items } = await alice.audit.list({ action: 'retention.run', limit: 3 })
    expect(items.map(({ how }) => how)).toEqual(['notify', 'archive', 'erase'])
    expect(await alice.retention.run()).toMatchObject({ erased: 0, archived: 0, notified: 1 })
    expect((await alice.remember('note chat')).outcome).toBe('stored')
    expect((await alice.audit.verify({ deep: true })).ok).toBe(true)
  })

  it('keeps to the scope of a rule, and counts from the clock that it names', async () => {
    const { alice, owner } = await calendarStore()
    for (const memory of [alice, owner({ user: 'bob' })])
      await memory.rememberAll(['new', { text: 'imported', observedAt: '2020-01-01' }])
    await owner().retention.add('rule', { ...after(30, 'erase'), scope: ALICE })
    expect((await owner().retention.run()).erased).toBe(0)
    await owner().retention.add('rule', { ...after(30, 'erase'), scope: ALICE, from: 'observedAt' })
    expect((await owner().retention.run()).erased).toBe(1)
    expect(texts(await alice.list())).toEqual(['new'])
  })

  it('archives a memory out of recall and facts, keeps its past, and can bring it back for good', async () => {
    const { alice, from, on } = await calendarStore()
    await from('10-01', says('Oslo'))
    const id = await from('10-02', { ...says('Rome'), tags: ['old'] })
    await alice.retention.add('rule', after(1, 'archive', 'old'))
    await on('10-05').retention.run()
    expect(await standingOf(alice, id)).toBe('archived: retention')
    expect((await alice.fact('city')).status).toBe('unknown')
    expect(ids(await alice.recall('Rome', { knownAt: day('10-04') }))).toEqual([id])
    expect(await on('10-06').retention.unarchive([id])).toEqual({ unarchived: 1 })
    expect((await alice.retention.run()).archived).toBe(0)
    expect((await alice.fact('city')).value).toBe('Rome')
  })
})

describe('a legal hold', () => {
  it('refuses an erasure that reaches it by id, scope or citation, by its name, until released', async () => {
    const { alice, owner } = await calendarStore()
    const source = await alice.remember('source')
    await owner().holds.place('case 7', { scope: ALICE, memories: { tags: ['case'] } })
    const held = await alice.remember({ text: 'held', tags: ['case'], cites: [source.id] })
    for (const request of [
      { ids: [held.id] },
      { ids: [source.id] },
      { scope: ALICE, dryRun: true },
    ])
      expect(await failure(alice.forget(request), 'FORBIDDEN')).toContain('legal hold "case 7"')
    await failure(alice.holds.release('case 7'), 'NOT_FOUND')
    await failure(owner().holds.place('case 7', { ids: [source.id] }), 'CONFLICT')
    expect(texts(await alice.recall('held'))).toEqual(['held'])
    await owner().holds.release('case 7')
    expect((await alice.forget({ scope: ALICE })).erased).toBe(2)
  })

  it('keeps a memory and its evidence from retention, which says so, until it expires', async () => {
    const { alice, on } = await calendarStore()
    const [source] = await alice.rememberAll(['source', 'free'])
    const held = await alice.remember({ text: 'held', cites: [source.id] })
    await alice.holds.place('case', { ids: [held.id], expiresAt: day('11-01') })
    await alice.retention.add('all', after(1, 'erase'))
    expect(await on('10-05').retention.run()).toMatchObject({
      rules: [{ due: 1, kept: 2 }],
      keptBy: ['the legal hold "case"'],
    })
    expect(texts(await alice.list())).toEqual(['held', 'source'])
    expect((await on('11-01').retention.run()).erased).toBe(2)
  })
})
