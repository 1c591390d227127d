import { createPublicKey, verify } from 'node:crypto'
import { describe, expect, it } from 'vitest'
import { unhasherFor } from '../../src/model/keys/hashed-scope.ts'
import { Keys } from '../../src/model/keys/keys.ts'
import { isGenuine } from '../../src/model/keys/signature.ts'

const [keys, others] = [Keys.generate(), Keys.generate()]
const ALICE = { user: 'alice' }

describe("a store's keys", () => {
  it('come back whole with their secret, and not with another', () => {
    const wrapped = keys.wrap('secret')
    expect(Keys.unwrap(wrapped, 'secret').fact('t', 's', 'k')).toBe(keys.fact('t', 's', 'k'))
    expect(Keys.unwrap(wrapped, 'Secret')).toBeUndefined()
  })

  it('encrypt a text afresh each time, for themselves alone', () => {
    const sealed = keys.encrypt('café')
    expect(keys.encrypt('café')).not.toBe(sealed)
    expect([keys, others, keys.for('use')].map((one) => one.decrypt(sealed))).toEqual([
      'café',
      undefined,
      undefined,
    ])
  })

  it('decrypt nothing in which a byte was changed', () => {
    const bytes = Buffer.from(keys.encrypt('café'), 'base64url')
    for (const [at, byte] of bytes.entries())
      expect(
        keys.decrypt(Buffer.from(bytes.with(at, byte ^ 1)).toString('base64url')),
      ).toBeUndefined()
  })
})

describe('a keyed hash', () => {
  it('of a text ignores Unicode form and white space, and nothing else', () => {
    const hash = keys.text('t', ALICE, 'Café au lait')
    expect(keys.text('t', ALICE, ' Cafe\u0301\tau \n lait ')).toBe(hash)
    expect([
      keys.text('t', ALICE, 'café au lait'),
      keys.text('u', ALICE, 'Café au lait'),
      keys.text('t', { project: 'alice' }, 'Café au lait'),
      keys.text('t', ALICE, 'Café au lait', 'thread'),
      others.text('t', ALICE, 'Café au lait'),
    ]).not.toContain(hash)
  })

  it('of a statement also ignores case, quotes and a full stop', () => {
    const hash = (said) => keys.statement(['t'], said)
    expect(hash('The port is "8.1".')).toBe(hash('the port is 8.1'))
    expect(hash('the port is 81')).not.toBe(hash('the port is 8.1'))
  })

  it('keeps its parts and its uses apart', () => {
    expect(keys.fact('t', 'ab', 'c')).not.toBe(keys.fact('t', 'a', 'bc'))
    expect(keys.thread('t', ALICE, 'x')).not.toBe(keys.text('t', ALICE, 'x'))
  })

  it('of a scope hides its names, and gives back only those that are known', () => {
    const seal = (scope) => keys.hashScope('t', scope)
    const sealed = seal({ ...ALICE, project: 'alice' })
    expect(new Set(['alice', sealed.user, sealed.project]).size).toBe(3)
    expect(unhasherFor([ALICE], seal)(sealed)).toEqual(ALICE)
  })
})

describe('a signature', () => {
  const signed = keys.signer.sign({ size: 3, format: 'f' })

  it('is Ed25519 over the JSON of the other fields, with sorted names', () => {
    const key = createPublicKey({
      key: { kty: 'OKP', crv: 'Ed25519', x: signed.key },
      format: 'jwk',
    })
    const body = Buffer.from(`{"format":"f","key":"${signed.key}","size":3}`)
    expect(verify(null, body, key, Buffer.from(signed.signature, 'base64url'))).toBe(true)
  })

  it('is genuine only unedited, and from the key that is expected', () => {
    const forged = others.signer.sign({ size: 3, format: 'f' })
    const all = [
      signed,
      { ...signed, size: 4 },
      { ...signed, signature: `${signed.signature}=` },
      forged,
    ]
    expect(all.filter((one) => isGenuine(one, keys.signer.key))).toEqual([signed])
  })
})
