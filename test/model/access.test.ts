import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { callerOf } from '../../src/model/identity.ts'
import { Access } from '../../src/model/rules/access.ts'
import { accessTerms } from '../../src/model/rules/rule.ts'
import { Rulebook } from '../../src/model/rules/rulebook.ts'
import { covers } from '../../src/model/rules/selector.ts'
import { forAll, oneOf } from '../support/fuzz.ts'
import { day, outline } from './builders.ts'

const [ALICE, BOB] = [{ user: 'alice' }, { user: 'bob' }]
const AGENTS = { roles: ['agent'] }
const QUOTE = { form: { type: 'quote', source: { id: 't', kind: 'turn', origin: 'user' } } }

const rule = (more) => ({ id: 'r', name: 'r', scope: {}, memories: {}, ...more })
const deny = (more) => rule({ type: 'access', effect: 'deny', actions: ['read'], ...more })
const allow = (more) => deny({ effect: 'allow', ...more })

function accessUnder(rules, identity) {
  const caller = callerOf({ actor: 'bot', role: 'agent', scope: ALICE, ...identity })
  return new Access(caller, new Rulebook(1, rules), day(10))
}
const reads = (rules, memory, identity) =>
  accessUnder(rules, identity).clearance().admits(outline(memory))

describe('a denial', () => {
  it.each([
    [{}, false],
    [{ who: { roles: ['reader', 'agent'], actors: ['bot'] } }, false],
    [{ who: { roles: ['agent'], actors: ['cli'] } }, true],
    [{ who: { purposes: ['sales'] } }, true],
    [{ except: { purposes: ['care'] } }, true],
    [{ scope: BOB }, true],
    [{ memories: { tags: ['money', 'health'] } }, false],
    [{ memories: { tags: ['Health'] } }, true],
    [{ memories: { tags: ['health'], kinds: ['turn'] } }, true],
    [{ memories: { origins: ['external'] } }, true],
    [{ actions: ['write'] }, true],
    [{ expiresAt: day(10) }, true],
    [{ expiresAt: day(11) }, false],
  ])('with %j lets an agent read a health note for care: %s', (terms, expected) =>
    expect(reads([deny(terms)], { tags: ['health'] }, { purpose: 'Care' })).toBe(expected),
  )

  it('wins over an owner and over a grant', () => {
    expect(reads([deny()], {}, { role: 'owner' })).toBe(false)
    expect(reads([allow({ who: AGENTS }), deny()])).toBe(false)
  })

  it('covers a quote of a turn that it covers, and the tags of a duplicate', () => {
    expect(reads([deny({ memories: { kinds: ['turn'] } })], QUOTE)).toBe(false)
    const addedTags = [[['health'], day(2), null]]
    expect(reads([deny({ memories: { tags: ['health'] } })], { addedTags })).toBe(false)
  })
})

describe('a grant', () => {
  it.each([
    ['opens no private memory unasked', { who: AGENTS }, { private: true }, false],
    [
      'opens those that it asks for',
      { who: AGENTS, memories: { private: true } },
      { private: true },
      true,
    ],
    ['stays inside what the scope sees', { who: AGENTS, scope: BOB }, { scope: BOB }, false],
    [
      'shares with the scope that it names',
      { scope: BOB, sharedWith: ALICE },
      { scope: BOB },
      true,
    ],
    ['shares with no other', { scope: BOB, sharedWith: { user: 'carol' } }, { scope: BOB }, false],
  ])('%s', (_, terms, memory, expected) => expect(reads([allow(terms)], memory)).toBe(expected))

  it('shares a quote only if it covers its turn too', () => {
    const shares = (kinds) =>
      reads([allow({ scope: BOB, sharedWith: ALICE, memories: { kinds } })], {
        ...QUOTE,
        scope: BOB,
      })
    expect([['note'], ['turn'], ['note', 'turn']].map(shares)).toEqual([false, false, true])
  })

  it.each([
    [{ actions: ['read'] }, 'who'],
    [{ actions: ['erase'], who: AGENTS }, 'actions'],
    [{ actions: ['read', 'write'], sharedWith: BOB }, 'sharedWith'],
    [{ actions: ['read'], who: AGENTS, memories: { tags: [] } }, 'memories'],
  ])('of %j is refused for its %s', (terms, field) =>
    expect(accessTerms.safeParse({ effect: 'allow', ...terms }).error.issues[0].path[0]).toBe(
      field,
    ),
  )
})

it('a restriction keeps a scope and the memories that it lists from an owner', () => {
  const rules = [rule({ type: 'restriction', scope: BOB, ids: ['listed'] })]
  const admitted = [{ scope: BOB }, { id: 'listed' }, {}].map((one) =>
    reads(rules, one, { role: 'owner', scope: {} }),
  )
  expect(admitted).toEqual([false, false, true])
})

describe('a change', () => {
  const attempt = (rules, role, action, memory) => () =>
    accessUnder(rules, { role }).expect(action, outline(memory))

  it('takes the role or a grant', () => {
    const grant = allow({
      actions: ['write'],
      who: { roles: ['reader'] },
      memories: { kinds: ['note'] },
    })
    expect(attempt([grant], 'reader', 'write')).not.toThrow()
    expect(attempt([grant], 'reader', 'write', { kind: 'goal' })).toThrow(/No rule lets/)
  })

  it("does not escape a denial by writing across the writer's scope", () =>
    expect(
      attempt([deny({ actions: ['write'], scope: ALICE })], 'owner', 'write', { scope: {} }),
    ).toThrow(/forbidden by the access rule/))

  it('is stopped by a legal hold only if it erases what that names', () => {
    const holds = [rule({ type: 'hold', ids: ['m1'] })]
    expect(attempt(holds, 'owner', 'erase')).toThrow(/legal hold/)
    expect(attempt(holds, 'owner', 'erase', { id: 'm2' })).not.toThrow()
    expect(attempt(holds, 'owner', 'write')).not.toThrow()
  })
})

it("a shelf's sieve lets through just the memories that are admitted one by one", () => {
  const scope = oneOf([{}, ALICE, BOB, { ...ALICE, project: 'shop' }])
  const tags = oneOf([['a'], ['b']])
  const memories = fc.record({ tags, private: fc.boolean() }, { requiredKeys: [] })
  const kind = oneOf([deny(), allow(), allow({ sharedWith: ALICE })])
  const rules = fc.array(
    fc.tuple(kind, scope, memories).map(([one, scope, memories]) => ({ ...one, scope, memories })),
    { maxLength: 3 },
  )
  const target = fc.record({ scope, tags, private: fc.boolean() }).map(outline)
  return forAll([rules, oneOf(['owner', 'agent', 'auditor']), target], (all, role, memory) => {
    const clearance = accessUnder(all, { role }).clearance()
    const sieve = clearance.filterFor(memory)
    const picks = (selector) => covers({ scope: {}, memories: selector }, memory)
    const passes =
      sieve !== undefined && (sieve.only?.some(picks) ?? true) && !sieve.without.some(picks)
    expect(passes).toBe(clearance.admits(memory))
  })
})

it('the sieve of a shelf that only a grant opens still leaves out what is denied', () => {
  const [granted, denied] = [{ kinds: ['note'] }, { tags: ['health'] }]
  const rules = [
    allow({ scope: BOB, sharedWith: ALICE, memories: granted }),
    deny({ memories: denied }),
  ]
  expect(
    accessUnder(rules)
      .clearance()
      .filterFor(outline({ scope: BOB })),
  ).toEqual({ only: [granted], without: [denied] })
})
