import { describe, expect, it } from 'vitest'
import { inheritedBy } from '../../src/model/marks/marks.ts'
import { relationOf } from '../../src/model/marks/relation.ts'
import { Assessment } from '../../src/model/standing/assessment.ts'
import {
  asked,
  byMemory,
  claim,
  day,
  keyRecord,
  lifted,
  mark,
  moment,
  outline,
} from './builders.ts'

/** The status of `m1`, given claims on one key and marks. The only other memories are `m2` and `m3`. */
function statusOf(parts, at = moment(), fields = {}) {
  const record = keyRecord(parts)
  const inputs = {
    marks: record.marks,
    claims: byMemory(record.claims),
    dependencies: new Map(['m2', 'm3'].map((id) => [id, outline({ id })])),
    records: new Map(record.claims.map(({ topic }) => [topic, record])),
  }
  return new Assessment(inputs, at).statusOf(outline(fields))
}

function standingOf(...given) {
  const { standing, reason } = statusOf(...given)
  return reason ? `${standing}: ${reason.cause}` : standing
}

const on = (type, more) => mark(type, 'm1', 10, more)
const own = claim('Lyon', 1, { memory: 'm1' })
const replaced = on('replace', { other: 'm2', from: day(20) })
const challenged = on('replace', { other: 'm2', from: day(20), ...asked('challenge') })
const dependent = on('depends_on', { other: 'm2' })

describe('a memory', () => {
  it.each([
    ['retracted: withdrawn', [on('withdraw')]],
    ['retracted: voided', [on('withdraw'), on('void')]],
    ['retracted: corrected', [on('void'), on('correct', { other: 'm2' })]],
    ['retracted: rejected', [on('reject')]],
    ['pending: unproven', [on('trial')]],
    ['archived: decayed', [on('decay')]],
    ['superseded: duplicate', [on('duplicate', { other: 'm2' })]],
    ['superseded: followed', [own, claim('Oslo', 10)]],
    ['contested: tied', [own, claim('Oslo', 1, { recordedAt: day(10) })]],
    ['contested: retraction_proposed', [on('withdraw', asked('challenge'))]],
    ['stale: dependency_retracted', [dependent, mark('void', 'm2', 10)]],
    ['stale: dependency_superseded', [dependent, mark('replace', 'm2', 10, { from: day(10) })]],
    ['stale: replacement_erased', [{ ...replaced, ...lifted('erased', 10) }]],
  ])('is %s from when that is known', (expected, parts) => {
    expect(standingOf(parts, moment(50, 10))).toBe(expected)
    expect(standingOf(parts, moment(50, 9))).toBe('current')
  })

  it('has the first standing that applies', () => {
    const causes = [
      ['retracted: voided', on('void')],
      ['quarantined: flood', on('hold', asked('flood'))],
      ['pending: external', on('hold', asked('external'))],
      ['archived: retention', on('archive')],
      ['superseded: replaced', replaced],
      ['contested: challenged', challenged],
      ['stale: dependency_erased', on('depends_on', { other: 'gone' })],
    ]
    const from = (first) =>
      standingOf(
        causes
          .slice(first)
          .map(([, one]) => one)
          .reverse(),
      )
    expect(causes.map((_, first) => from(first))).toEqual(causes.map(([standing]) => standing))
  })

  it.each([
    ['a conflict', [on('conflict', { other: 'm2', ...asked('number') })]],
    ['a replacement that only some readers see', [{ ...replaced, partial: true }]],
    ['a retraction that was undone', [on('void', lifted('dropped', 20))]],
    ['a hold that was accepted', [on('hold', { ...asked('flood'), ...lifted('accepted', 20) })]],
    [
      'a later claim over only one of its own',
      [own, claim('Rome', 1, { memory: 'm1', when: { a: 1 } }), claim('Oslo', 10)],
    ],
    [
      'a retraction two steps away',
      [dependent, mark('depends_on', 'm2', 10, { other: 'm3' }), mark('void', 'm3', 10)],
    ],
  ])('stays current despite %s', (_, parts) => expect(standingOf(parts)).toBe('current'))

  it('is superseded from the valid time at which it is replaced or expires', () => {
    const around = (parts, fields) =>
      [19, 20].map((valid) => standingOf(parts, moment(valid), fields))
    expect(around([replaced])).toEqual(['current', 'superseded: replaced'])
    expect(around([], { validUntil: day(20) })).toEqual(['current', 'superseded: expired'])
  })

  it('stays suspect once it is rejected', () =>
    expect(
      statusOf([on('hold', { ...asked('instruction'), ...lifted('rejected', 10) }), on('reject')])
        .reason.suspect,
    ).toBe(true))
})

it.each([
  ['archives a pending memory', [on('hold', asked('external'))], 'archived: unreviewed'],
  ['archives no evidence', [own, on('hold', asked('external'))], 'pending: unreviewed'],
  ['leaves a suspect in quarantine', [on('hold', asked('flood'))], 'quarantined: flood'],
  ['ends a challenge', [challenged], 'current'],
])('the expiry of a question %s', (_, parts, after) =>
  expect(standingOf(parts, moment(100, 100))).toBe(after),
)

it.each([
  ['retracted', mark('void', 'turn', 10)],
  ['archived', mark('hold', 'turn', 10, asked('instruction'))],
])('a quote is %s by the marks of its turn', (standing, ofTurn) =>
  expect(statusOf(inheritedBy('m1', { own: [], ofTurn: [ofTurn] }))).toEqual({
    standing,
    reason: { cause: 'quoted', memory: 'turn' },
  }),
)

it.each([
  ['m1 depends_on m2', dependent],
  ['m2 supersedes m1', replaced],
  ['m2 contradicts m1', challenged],
])('a mark reads as the relation "%s" until it is lifted', (sentence, one) => {
  const { from, type, to } = relationOf(one, moment())
  expect(`${from} ${type} ${to}`).toBe(sentence)
  expect(relationOf({ ...one, ...lifted('dropped', 50) }, moment())).toBeUndefined()
})
