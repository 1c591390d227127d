import { createHash, createHmac } from 'node:crypto'
import { describe, expect, it } from 'vitest'
import { genesis, headAt, link } from '../../src/model/audit/chain.ts'
import { ChainCheck } from '../../src/model/audit/chain-check.ts'
import { commitmentTo } from '../../src/model/audit/commitment.ts'
import { splitDetail } from '../../src/model/audit/event.ts'
import { nameId } from '../../src/model/audit/names.ts'
import { claim, day, memory, range } from './builders.ts'

const EVENT = {
  id: 'e',
  at: 7,
  action: 'recall',
  outcome: 'ok',
  actor: 'a',
  role: 'agent',
  scope: 's',
  detail: '{"how":"é"}',
}

function chainOf(actors, tenant = 'acme') {
  let head = genesis(tenant)
  return [...actors].map((actor) => {
    const event = link(head, { ...EVENT, actor })
    head = headAt(event)
    return event
  })
}

function check(events, more) {
  const head = headAt(events.at(-1))
  const checking = new ChainCheck({ tenant: 'acme', head, forgedNames: new Set(), ...more })
  for (const event of events) checking.add(event)
  return checking.verdict()
}

describe('the chain', () => {
  const events = chainOf('abcd')
  const [second, third, last] = events.slice(1).map(headAt)

  it('is hashed as its format says', () => {
    const sha256 = (text) => createHash('sha256').update(text).digest('base64url')
    const fields = (seq, actor) =>
      `[1,${seq},"e",7,"recall","ok","${actor}","agent","s","{\\"how\\":\\"é\\"}"]`
    const first = sha256(`${sha256('asknown audit genesis 1\nacme')}\n${fields(1, 'a')}`)
    expect(second).toEqual({ size: 2, hash: sha256(`${first}\n${fields(2, 'b')}`) })
  })

  it('names an actor as its format says', () => {
    const hmac = createHmac('sha256', 'salt').update('"bot"[null,null,null,null]')
    expect(nameId('salt', { actor: 'bot', scope: {} })).toBe(hmac.digest('base64url').slice(0, 22))
  })

  it('passes when it is whole, and says whether it was anchored', () => {
    expect(check(events)).toEqual({ ok: true, size: 4, anchored: false })
    expect(check(events, { logHead: second, checkpoint: third })).toEqual({
      ok: true,
      size: 4,
      anchored: true,
    })
  })

  it.each([...Object.keys(EVENT), 'version', 'hash'])('shows an edit of the field %s', (field) =>
    expect(check(events.with(1, { ...events[1], [field]: 'x' }))).toMatchObject({
      fault: 'altered',
      at: 2,
      size: 4,
    }),
  )

  it.each([
    ['a deleted event', events.toSpliced(1, 1), {}, 'missing', 2],
    ['an edit that was hashed again', events.with(1, chainOf('ax')[1]), {}, 'altered', 3],
    ["another tenant's events", chainOf('abcd', 'other'), {}, 'altered', 1],
    ['an event beyond its own end', events, { head: third }, 'altered', 4],
    ['a lost end', events.slice(0, 2), { head: last }, 'cut', 3],
    ['an end before the checkpoint', events.slice(0, 2), { checkpoint: last }, 'cut', 3],
    ['an old copy', events.slice(0, 2), { logHead: last }, 'behind', 3],
    ['a rewrite, by the log head', chainOf('axcd'), { logHead: third }, 'behind', 3],
    ['a rewrite, by the checkpoint', chainOf('axcd'), { checkpoint: third }, 'rewritten', 3],
    ['an edited name', events, { forgedNames: new Set('cd') }, 'renamed', 3],
  ])('shows %s', (_, given, expected, fault, at) =>
    expect(check(given, expected)).toMatchObject({ ok: false, fault, at }),
  )
})

describe('a commitment', () => {
  const lyon = claim('Lyon', 1)
  const commit = (fields, claimed, salt = 'salt') =>
    commitmentTo(salt, memory(fields), [{ ...lyon, ...claimed }])
  const each = (changes) => Object.entries(changes).map(([field, value]) => ({ [field]: value }))

  it.each(
    each({
      ...{
        id: 'x',
        text: 'x',
        kind: 'goal',
        actor: 'x',
        origin: 'agent',
        speaker: 'x',
        thread: 'x',
      },
      ...{
        ref: 'x',
        tags: ['x'],
        metadata: { x: 1 },
        anchors: ['x'],
        importance: 5,
        confidence: 1,
      },
      ...{ private: true, scope: { project: 'alice' }, form: { type: 'episode' } },
      ...{ observedAt: day(2), validFrom: day(2), validUntil: day(2), recordedAt: day(2) },
    }),
  )("changes with a memory's %j", (fields) => expect(commit(fields)).not.toBe(commit()))

  it.each(
    each({
      ...{ subject: 'x', key: 'x', op: 'end', value: '1', conditions: '{}', priority: 1 },
      ...{ origin: 'agent', validFrom: day(2), validUntil: day(2) },
    }),
  )("changes with a claim's %j", (claimed) => expect(commit({}, claimed)).not.toBe(commit()))

  it('takes its salt, and outlasts renumbering and the tags of a duplicate', () => {
    expect(commit({}, {}, 'other')).not.toBe(commit())
    expect(commit({ seq: 9, addedTags: [[['x'], 0, null]] }, { seq: 0 })).toBe(commit())
  })
})

describe("a call's detail", () => {
  const named = (prefix, count) => range(count).map((n) => prefix + n)

  it.each([
    [1000, [1000]],
    [1001, [1000, 1]],
    [2500, [1000, 1000, 500]],
  ])('on %i memories makes events of %j', (count, sizes) =>
    expect(
      splitDetail({ memories: named('m', count) }).map(({ memories }) => memories.length),
    ).toEqual(sizes),
  )

  it('keeps what it says of a memory in the event that names it', () => {
    const [memories, commitments, replaces] = [...'mcr'].map((prefix) => named(prefix, 1001))
    const [first, second] = splitDetail({
      memories,
      commitments,
      replaces,
      voided: ['m3', 'm1000'],
      block: true,
    })
    expect(first).toMatchObject({ voided: ['m3'], block: true })
    expect(second).toEqual({
      memories: ['m1000'],
      commitments: ['c1000'],
      replaces: ['r1000'],
      voided: ['m1000'],
      block: true,
    })
  })

  it('loses no revision when those outnumber its memories', () => {
    const parts = splitDetail({ memories: ['m'], revisions: range(2001) })
    expect(parts.map(({ memories }) => memories)).toEqual([['m'], [], []])
    expect(parts.flatMap(({ revisions }) => revisions)).toEqual(range(2001))
  })
})

it('counts what a long write refused or quarantined in only one of its events', () => {
  const memories = Array.from({ length: 1001 }, (_, n) => `m${n}`)
  const parts = splitDetail({ memories, quarantined: 1, refused: { ERASED: 2 } })
  expect(parts.map(({ quarantined, refused }) => [quarantined, refused])).toEqual([
    [1, { ERASED: 2 }],
    [undefined, undefined],
  ])
})
