import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { DocValues, toDocValues, withoutDocs } from '../../src/model/index/doc-values.ts'
import { indexerFor, TRAITS } from '../../src/model/index/entry.ts'
import { markersTellingOf, markersWithin } from '../../src/model/index/markers.ts'
import {
  eachPosting,
  packPostings,
  toPosting,
  withoutPostings,
} from '../../src/model/index/postings.ts'
import { cosineWith, pack, toVector } from '../../src/model/index/vectors.ts'
import { ORIGINS } from '../../src/model/origin.ts'
import { HOUR } from '../../src/model/time.ts'
import { forAll, oneOf } from '../support/fuzz.ts'
import { day, memory } from './builders.ts'

describe('a posting', () => {
  function unpacked(list) {
    const postings = []
    eachPosting(list, (...posting) => postings.push(posting))
    return postings
  }

  it('keeps in two bytes its place in a block, a small frequency, and at least half of a large one', () =>
    forAll([fc.nat(100_000), fc.integer({ min: 1, max: 2000 })], (slot, frequency) => {
      const list = packPostings([toPosting(slot, frequency)])
      const [[offset, kept]] = unpacked(list)
      expect([list.length, offset]).toEqual([2, slot % 4096])
      expect(kept).toBeLessThanOrEqual(frequency)
      expect(kept).toBeGreaterThanOrEqual(frequency <= 6 ? frequency : frequency / 2)
    }))

  it('is removed with no change to the others', () => {
    const list = packPostings([toPosting(0, 1), toPosting(7, 2), toPosting(4095, 900)])
    expect(unpacked(withoutPostings(list, new Set([7])))).toEqual(unpacked(list).toSpliced(1, 1))
  })
})

describe('a card', () => {
  const card = (fields, length = 10, traits = 0) => toDocValues(memory(fields), { length, traits })

  it('gives back what it was made of, with the time in whole hours, also before 1970', () => {
    const fields = fc.record({
      seq: fc.nat(),
      importance: oneOf([1, 2, 3, 4, 5]),
      origin: oneOf(ORIGINS),
      kind: oneOf(['note', 'turn']),
      claimCount: fc.nat(1),
    })
    const hours = fc.integer({ min: -1e7, max: 7e7 })
    return forAll([fields, hours, fc.nat(100_000), fc.nat(7)], (given, hour, length, traits) => {
      const cards = DocValues.of([
        card(),
        card({ ...given, observedAt: hour * HOUR + 1 }, length, traits),
      ])
      expect(given).toMatchObject({
        seq: cards.seq(1),
        importance: cards.importance(1),
        origin: cards.origin(1),
      })
      expect([cards.observedAt(1), cards.length(1), cards.isTurn(1)]).toEqual([
        hour * HOUR,
        Math.min(length, 65_535),
        given.kind === 'turn',
      ])
      for (const trait of Object.values(TRAITS))
        expect(cards.hasTrait(1, trait)).toBe((traits & trait) > 0)
    })
  })

  it('counts in a survey unless it is erased, too new or already left out', () => {
    const deck = Buffer.concat(
      [1, 2, 3, 4, 5].map((seq) =>
        card({ seq, kind: seq > 1 ? 'turn' : 'note', thread: 't' }, seq),
      ),
    )
    const absent = Uint8Array.of(0, 0, 0, 1, 0)
    const survey = new DocValues(withoutDocs(deck, [251])).survey(absent, { lastSeq: 4 })
    expect(survey).toEqual({
      size: 2,
      totalLength: 1 + 3,
      notes: { size: 1, totalLength: 1 },
      turns: 1,
      newest: 3,
      hasClaims: false,
    })
    expect([...absent]).toEqual([0, 1, 0, 1, 1])
  })
})

describe('an entry', () => {
  const entry = async (text, more) =>
    (await indexerFor([text], { now: day(1), zone: 0 }))(memory({ text, claims: [], ...more }))

  it('counts the text, tags and claims, and no stop word in its length', async () => {
    const claims = [{ subject: 'user:alice', key: 'drink', value: 'tea' }]
    const { terms, length } = await entry('the tea', { tags: ['food'], claims, ref: 'link' })
    expect(terms).toBe('\nthe 1\ntea 2\nfood 1\ndrink 1')
    expect(length).toBe(4)
  })

  it.each([
    ['Is it tea?', TRAITS.asks],
    ['You left your tea with me', TRAITS.addresses],
    ['I had tea yesterday', TRAITS.tellsWhen],
    ['See example.com/?q=tea', 0],
  ])('notes what %j does', async (text, traits) => expect((await entry(text)).traits).toBe(traits))

  it('that tells of a day is found by that day, its month and its year, and by no others', () => {
    const told = markersTellingOf({ from: day(15), until: day(16) })
    const isFound = ([from, until]) =>
      markersWithin({ from: day(from), until: day(until) }).some((one) => told.includes(one))
    const around = [
      [15, 16],
      [1, 32],
      [1, 366],
    ]
    expect([...around, [25, 26], [32, 60], [366, 731]].filter(isFound)).toEqual(around)
  })
})

it('packed vectors keep their cosines to within a hundredth', () => {
  const packed = [
    [3, 4],
    [-6, -8],
    [4, -3],
    [1, 0],
    [0, 0],
  ]
    .map(toVector)
    .map(pack)
  expect(packed.map((one) => cosineWith(toVector([3, 4]), one))).toEqual(
    [1, -1, 0, 0.6, 0].map((cosine) => expect.closeTo(cosine, 1.7)),
  )
})
