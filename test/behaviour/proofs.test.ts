import { createHash, createPublicKey, verify } from 'node:crypto'
import { describe, expect, it } from 'vitest'
import { verifyAuditExport } from '../../src/index.ts'
import { says } from '../support/calendar.ts'
import { behindTheGate, everything, failure, openStore } from '../support/store.ts'

async function usedStore() {
  const opened = await openStore()
  const memory = opened.owner({ user: 'alice' }, 'ann')
  const [kept, gone] = await memory.rememberAll([{ ...says('Oslo'), tags: ['x'] }, 'gone'])
  await memory.forget({ ids: [gone.id] })
  await memory.recall('city')
  return { ...opened, memory, kept: kept.id }
}

const exported = (memory, options) =>
  everything(({ cursor }) => memory.audit.export({ ...options, cursor }))

/** The verifier of docs/audit.md, with nothing of the product in it. */
function checksByTheManual(lines) {
  const [{ checkpoint }, ...rest] = lines.map((line) => JSON.parse(line))
  const sha = (text) => createHash('sha256').update(text).digest('base64url')
  let last = { seq: 0, hash: sha(`asknown audit genesis 1\n${checkpoint.tenant}`) }
  for (const event of rest.flatMap((line) => line.event ?? [])) {
    const fields = 'version seq id at action outcome actor role scope detail'.split(' ')
    const hash = sha(`${last.hash}\n${JSON.stringify(fields.map((field) => event[field]))}`)
    if (event.seq !== last.seq + 1 || event.hash !== hash) return false
    last = event
  }
  const { signature, ...body } = checkpoint
  const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x: body.key } })
  const signed = Buffer.from(JSON.stringify(body, Object.keys(body).sort()))
  const isSigned = verify(null, signed, key, Buffer.from(signature, 'base64url'))
  return isSigned && last.seq === body.size && last.hash === body.hash
}

describe('a checkpoint', () => {
  const forgetAnchor = 'update tenants set anchor_size = 0'

  it('holds as the log grows, and not once it is edited or is of another store or tenant', async () => {
    const { memory, owner } = await usedStore()
    const checkpoint = JSON.parse(JSON.stringify(await memory.audit.checkpoint()))
    await memory.remember('more')
    expect((await memory.audit.verify({ checkpoint })).ok).toBe(true)
    for (const other of [
      { ...checkpoint, size: 1 },
      await owner({ tenant: 'other' }).audit.checkpoint(),
      await (await usedStore()).memory.audit.checkpoint(),
    ])
      expect(await memory.audit.verify({ checkpoint: other })).toMatchObject({
        ok: false,
        fault: 'signature',
      })
    await failure(memory.audit.verify({ checkpoint: { size: 1 } }), 'INVALID_INPUT')
  })

  it('catches a log that was cut or rewritten whole, though the store was made to agree', async () => {
    const { memory, address } = await usedStore()
    const checkpoint = await memory.audit.checkpoint()
    await behindTheGate(address, 'memory', forgetAnchor)
    await behindTheGate(address, 'audit', 'delete from events; delete from heads')
    expect((await memory.audit.verify()).ok).toBe(true)
    expect(await memory.audit.verify({ checkpoint })).toMatchObject({
      ok: false,
      fault: 'cut',
      at: 2,
    })
    await memory.list()
    expect(await memory.audit.verify({ checkpoint })).toMatchObject({
      fault: 'rewritten',
      at: checkpoint.size,
    })
  })

  it('is not made of a damaged log', async () => {
    const { memory, address } = await usedStore()
    await behindTheGate(address, 'audit', "update events set role = 'agent' where seq = 1")
    expect(await failure(memory.audit.checkpoint(), 'CORRUPT')).toContain('event 1')
  })
})

describe('an export', () => {
  it('verifies with no store, also by the manual, and holds names only on request', async () => {
    const { auditor, store } = await usedStore()
    const checkpoint = await auditor().audit.checkpoint()
    const [bare, named] = [await exported(auditor()), await exported(auditor(), { names: true })]
    await store.close()
    for (const lines of [bare, named, ['\uFEFF', ...bare.map((line) => `${line}\r`), '']])
      expect(await verifyAuditExport(lines, { checkpoint })).toMatchObject({
        ok: true,
        anchored: true,
      })
    expect([bare, named].map(checksByTheManual)).toEqual([true, true])
    expect(bare.join()).not.toMatch(/alice|"ann"|Oslo/)
    expect(named.join()).toContain('alice')
  })

  it('fails at the line that was changed', async () => {
    const { auditor } = await usedStore()
    const [head, ...events] = await exported(auditor())
    const faultOf = async (lines, options) => {
      const { fault, at } = await verifyAuditExport(lines, options)
      return [fault, at]
    }
    const edited = [head, ...events.with(1, events[1].replace('forget', 'recall'))]
    expect(await faultOf(edited)).toEqual(['altered', 2])
    expect(checksByTheManual(edited)).toBe(false)
    expect(await faultOf([head, ...events.toSpliced(1, 1)])).toEqual(['missing', 2])
    expect(await faultOf([head, ...events.slice(0, -1)])).toEqual(['cut', 3])
    expect(await faultOf([head, ...events.with(2, events[2].slice(0, 40))])).toEqual(['altered', 3])
    expect((await faultOf([head.replace('"size":3', '"size":2'), ...events.slice(0, -1)]))[0]).toBe(
      'signature',
    )
    const renamed = (await exported(auditor(), { names: true })).map((line) =>
      line.replace('"ann"', '"bob"'),
    )
    expect(await faultOf(renamed)).toEqual(['renamed', 1])
    const foreign = await exported((await usedStore()).auditor())
    expect((await faultOf(foreign, { key: JSON.parse(head).checkpoint.key }))[0]).toBe('signature')
    await failure(verifyAuditExport(events), 'INVALID_INPUT')
  })
})

describe('a deep check', () => {
  it('passes on every honest kind of change, also while others write', async () => {
    const { memory, agent, kept } = await usedStore()
    await memory.correct(kept, { ...says('Rome'), confidence: 0.1, metadata: { b: -0, 1: 1e21 } })
    await memory.rememberAll(Array.from({ length: 1200 }, (_, n) => `bulk ${n}`))
    const writes = Array.from({ length: 10 }, (_, n) => agent().remember(`meanwhile ${n}`))
    const [verdict] = await Promise.all([memory.audit.verify({ deep: true }), ...writes])
    expect(verdict).toMatchObject({ ok: true, memories: { faulty: 0 } })
    expect(verdict.memories.checked).toBeGreaterThanOrEqual(1202)
  })

  it.each([
    ["update memories set text = 'The city is Rome'", 'edited'],
    ["update memories set origin = 'tool'", 'edited'],
    ["update memories set tags = '[]'", 'edited'],
    [`update claims set value = '"Rome"'`, 'edited'],
    ["update shelves set scope_user = 'bob'", 'edited'],
    ['delete from memories', 'removed'],
    ["update memories set id = 'm000000000000000'", 'added'],
  ])('catches: %s', async (statement, fault) => {
    const { auditor, memory, address, kept } = await usedStore()
    await behindTheGate(address, 'memory', statement)
    expect((await auditor().audit.verify()).ok).toBe(true)
    const verdict = await auditor().audit.verify({ deep: true })
    expect(verdict).toMatchObject({ ok: false, fault })
    expect(verdict.memories.faults.map(({ id }) => id)).toContain(kept)
    expect((await memory.audit.verify({ deep: true })).memories.faults).toEqual([])
  })
})

it('reports its posture, starting with what it cannot say', async () => {
  const { owner, auditor, address } = await usedStore()
  await owner().retention.add('chats', { days: 30, action: 'erase', framework: 'GDPR' })
  await owner().retention.run({ dryRun: true })
  const before = await auditor().posture()
  expect(Object.values(before)[0]).toMatch(/cannot classify the risk.*cannot certify compliance/)
  expect(before).toMatchObject({
    data: {
      encrypted: false,
      memories: 1,
      users: 1,
      location: expect.stringContaining(address.schema ?? address.location),
    },
    leavesMachine: { length: address.schema ? 2 : 0 },
    retention: { rules: [{ name: 'chats', framework: 'GDPR' }], lastRun: null },
    audit: { lastVerification: null, lastCheckpoint: null },
  })
  const { key } = await auditor().audit.checkpoint()
  const { size } = await auditor().audit.verify({ deep: true })
  expect((await auditor().posture()).audit).toMatchObject({
    key,
    lastVerification: { ok: true, size, deep: true },
  })
})
