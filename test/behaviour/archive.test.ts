import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { archiveAudit, backup, copy, restore, verifyAuditExport } from '../../src/index.ts'
import { countersigned } from '../../src/model/audit/stretch.ts'
import { Keys } from '../../src/model/keys/keys.ts'
import { ALICE } from '../support/calendar.ts'
import {
  behindTheGate,
  exportOf,
  failure,
  logRows,
  newAddress,
  openStore,
  scratchFolder,
  settableClock,
  texts,
} from '../support/store.ts'

const linesOf = (file) => readFileSync(file, 'utf8').split('\n')
const archiveAll = async (address, more) =>
  (await archiveAudit({ ...address, folder: scratchFolder(), keepDays: 0, ...more })).archives

async function read(memory, times) {
  for (let time = 0; time < times; time++) await memory.recall('note')
}

/** A log with reads around a checkpoint, a backup and an erasure. */
async function busyStore() {
  const opened = await openStore()
  const { owner, agent, address } = opened
  const { id } = await owner().remember('note that stays')
  await agent(ALICE).remember('note of alice')
  await read(agent(ALICE), 5)
  const checkpoint = await owner().audit.checkpoint()
  const file = join(scratchFolder(), 'backup')
  await backup({ ...address, file })
  await read(owner(), 5)
  const receipt = await owner().person.erase('alice')
  await read(owner(), 5)
  // The last event of an archive stays in the log.
  await owner().audit.verify()
  return { ...opened, id, checkpoint, receipt, file }
}

it('takes the reads out of the log, which still verifies and passes through what was signed', async () => {
  const { owner, address, checkpoint, receipt, id } = await busyStore()
  const { size } = await owner().audit.verify()
  const [archive] = await archiveAll(address)
  expect(archive).toMatchObject({ tenant: 'default', first: 1, last: size + 1, removed: 15 })
  expect((await logRows(address, 'events')).map(({ action }) => action)).not.toContain('recall')

  for (const kept of [undefined, checkpoint, receipt])
    expect(await owner().audit.verify({ checkpoint: kept, deep: true })).toMatchObject({
      ok: true,
      archived: 15,
    })
  expect(await verifyAuditExport(await exportOf(owner()), { checkpoint })).toMatchObject({
    ok: true,
    archived: 15,
  })
  expect(await owner().audit.readers(id)).toEqual({ items: [], archivedUntil: expect.any(String) })
  expect((await owner().upkeep()).ok).toBe(true)
})

it('writes archives that verify with no store, each going on from the last', async () => {
  const { owner, address, checkpoint } = await busyStore()
  const [first] = await archiveAll(address)
  await read(owner(), 3)
  const [second] = await archiveAll(address)
  const { key } = checkpoint

  expect(await verifyAuditExport(linesOf(first.file), { checkpoint })).toMatchObject({
    ok: true,
    first: 1,
  })
  const later = await verifyAuditExport(linesOf(second.file), { key })
  expect(later).toMatchObject({ ok: true, first: first.last + 1, size: second.last })
  expect((await owner().audit.verify({ checkpoint: later.checkpoint })).ok).toBe(true)
  expect(
    await failure(verifyAuditExport(linesOf(second.file), { checkpoint }), 'INVALID_INPUT'),
  ).toContain('Give the archive that has it')
  expect(readFileSync(first.file, 'utf8')).not.toMatch(/alice|note/)

  const lines = linesOf(second.file)
  const faultOf = async (changed) => (await verifyAuditExport(changed, { key })).fault
  expect(await faultOf(lines.toSpliced(3, 1))).toBe('missing')
  expect(await faultOf(lines.with(3, lines[3].replace('"ok"', '"no"')))).toBe('altered')
  expect(await faultOf(lines.with(1, linesOf(first.file)[1]))).toBe('signature')
})

it('goes by age, and by tenant', async () => {
  const clock = settableClock('2020-01-01')
  const { owner, address } = await openStore({ clock })
  for (const tenant of ['a', 'b']) {
    await owner({ tenant }).remember('note')
    await read(owner({ tenant }), 4)
  }
  clock.set(new Date().toISOString())
  await read(owner({ tenant: 'a' }), 2)

  expect(await archiveAll(address, { keepDays: undefined, before: '2019-01-01' })).toEqual([])
  expect(await archiveAll(address, { keepDays: 30, tenant: 'a' })).toMatchObject([
    { tenant: 'a', last: 5 },
  ])
  expect((await owner({ tenant: 'b' }).audit.verify()).archived).toBeUndefined()
  await failure(archiveAll(address, { tenant: 'typo' }), 'NOT_FOUND')
  await failure(archiveAll(address, { before: '2021-01-01' }), 'INVALID_INPUT')
})

it.each([
  ['update events set at = 0 where seq = 2', 'altered', 2],
  ['delete from events where seq = 2', 'missing', 2],
  ['delete from stretches', 'missing', 3],
  [`update stretches set statement = replace(statement, '"at":', '"at":1')`, 'altered', 1],
])('shows an edit of what is left: %s', async (statement, fault, at) => {
  const { owner, address } = await busyStore()
  await archiveAll(address)
  await behindTheGate(address, 'audit', statement)
  expect(await owner().audit.verify()).toMatchObject({ ok: false, fault, at })
})

it("takes no stretch without the checkpoint's signature, also when the store has lost its log head", async () => {
  const { owner, address, checkpoint } = await busyStore()
  await archiveAll(address)
  const [{ statement }] = await logRows(address, 'stretches')
  const forged = countersigned(
    { ...JSON.parse(statement), signatures: {} },
    Keys.generate().signers,
  )
  await behindTheGate(
    address,
    'audit',
    `update stretches set statement = '${JSON.stringify(forged)}'`,
  )
  await behindTheGate(address, 'memory', 'update tenants set anchor_size = 0')
  expect(await owner().audit.verify({ checkpoint })).toMatchObject({ ok: false, fault: 'altered' })
})

it('refuses a damaged log, and a folder that it cannot write, and removes nothing', async () => {
  const { address } = await busyStore()
  const folder = scratchFolder()
  writeFileSync(join(folder, 'file'), '')
  await failure(archiveAll(address, { folder: join(folder, 'file') }), 'INVALID_INPUT')
  await behindTheGate(address, 'audit', 'update events set at = 0 where seq = 4')
  await failure(archiveAll(address, { folder }), 'CORRUPT')
  expect([readdirSync(folder), await logRows(address, 'stretches')]).toEqual([['file'], []])
})

it('does not pass through the checkpoint of a copy that went another way', async () => {
  const { owner, address } = await busyStore()
  const elsewhere = newAddress()
  await copy({ from: address, to: elsewhere })
  const twin = (await openStore(elsewhere)).owner()
  await read(twin, 2)
  const checkpoint = await twin.audit.checkpoint()
  await read(owner(), 5)
  await archiveAll(address)
  expect(await owner().audit.verify({ checkpoint })).toMatchObject({
    fault: 'rewritten',
    at: checkpoint.size,
  })
})

describe('forgets no erasure', () => {
  async function expectErased(address, checkpoint) {
    const memory = (await openStore(address)).owner()
    expect(texts(await memory.list())).toEqual(['note that stays'])
    expect(await memory.audit.verify({ deep: true, checkpoint })).toMatchObject({
      ok: true,
      archived: 15,
    })
    expect(JSON.stringify(await logRows(address, 'names'))).not.toContain('alice')
  }

  it('when an older backup is restored in place', async () => {
    const { store, address, file, checkpoint } = await busyStore()
    await store.close()
    await archiveAll(address)
    await restore({ ...address, file, checkpoints: [checkpoint] })
    await expectErased(address, checkpoint)
  })

  it('when that is restored elsewhere, with an export as its ledger', async () => {
    const { owner, address, file, receipt } = await busyStore()
    const [archive] = await archiveAll(address)
    const ledger = join(scratchFolder(), 'ledger')
    writeFileSync(ledger, (await exportOf(owner())).join('\n'))
    const elsewhere = newAddress()
    expect(
      await failure(restore({ ...newAddress(), file, ledgers: [archive.file] }), 'CORRUPT'),
    ).toContain('is an archive')
    await restore({ ...elsewhere, file, ledgers: [ledger] })
    await expectErased(elsewhere, receipt)
  })

  it('when an older copy has archived reads of its own before it gets the ledger', async () => {
    const { owner, file, receipt } = await busyStore()
    const [ledger, old] = [join(scratchFolder(), 'ledger'), newAddress()]
    writeFileSync(ledger, (await exportOf(owner())).join('\n'))
    await restore({ ...old, file })
    const memory = (await openStore(old)).owner()
    await read(memory, 3)
    await memory.remember('note of the copy')
    await archiveAll(old)

    await restore({ ...old, ledgers: [ledger] })
    expect(texts(await memory.list())).toEqual(['note of the copy', 'note that stays'])
    expect(await memory.audit.verify({ deep: true, checkpoint: receipt })).toMatchObject({
      ok: true,
    })
  })

  it('in a later backup, and in a copy', async () => {
    const { address, checkpoint } = await busyStore()
    await archiveAll(address)
    const file = join(scratchFolder(), 'later')
    await backup({ ...address, file })
    for (const place of [newAddress(), address]) {
      await restore({ ...place, file, checkpoints: [checkpoint] })
      await expectErased(place, checkpoint)
    }
    const to = newAddress()
    await copy({ from: address, to })
    await expectErased(to, checkpoint)
  })
})

it('has upkeep read only the new events and some old ones, and so in time find any edit', async () => {
  const { owner, address } = await openStore()
  const memory = owner()
  await memory.remember('note')
  for (let round = 0; round < 50; round++)
    await Promise.all(Array.from({ length: 420 }, () => memory.keys.list()))
  const audit = async () => (await memory.upkeep()).audit
  expect(await audit()).toEqual({ ok: true, size: 21_001, anchored: expect.any(Boolean) })

  await behindTheGate(address, 'audit', 'update events set at = 0 where seq = 15000')
  expect(await audit()).toMatchObject({ ok: true, checked: 10_002 })
  for (const _ of [1, 2]) expect(await audit()).toMatchObject({ ok: false, at: 15_000 })
})

it('has upkeep go on from a point that lies in an archive', async () => {
  const { owner, address } = await openStore()
  const memory = owner()
  await memory.remember('note')
  for (let round = 0; round < 30; round++)
    await Promise.all(Array.from({ length: 420 }, () => memory.keys.list()))
  await memory.upkeep()
  await archiveAll(address)
  for (const _ of [1, 2, 3])
    expect((await memory.upkeep()).audit).toMatchObject({ ok: true, checked: expect.any(Number) })
  expect((await logRows(address, 'events')).length).toBeLessThan(20)
  expect((await verifyAuditExport(await exportOf(memory))).ok).toBe(true)
})
