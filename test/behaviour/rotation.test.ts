import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import {
  archiveAudit,
  backup,
  open,
  restore,
  rotateSecret,
  rotateSigningKey,
  scrub,
  verifyAuditExport,
  verifyReceipt,
} from '../../src/index.ts'
import { ALICE } from '../support/calendar.ts'
import { snapshot } from '../support/rollback.ts'
import {
  behindTheGate,
  exportOf,
  failure,
  logRows,
  newAddress,
  openStore,
  scratchFolder,
  texts,
} from '../support/store.ts'

async function signedStore() {
  const { owner, store, address } = await openStore({ ...newAddress(), secret: 'the first secret' })
  await owner().remember('stays')
  await owner(ALICE).remember('goes')
  await owner().recall('stays')
  await owner().forget({ ids: [(await owner().remember('blocked')).id] })
  const file = join(scratchFolder(), 'backup')
  await backup({ ...address, file })
  const receipt = await owner().person.erase('alice')
  const checkpoint = await owner().audit.checkpoint()
  await store.close()
  return { address, file, receipt, checkpoint }
}

describe('a new secret', () => {
  it('opens the store in place of the old one, and changes nothing else', async () => {
    const { address, checkpoint } = await signedStore()
    const running = (await openStore(address)).owner()
    expect(await rotateSecret({ ...address, newSecret: 'the second' })).toEqual({ keyFile: false })
    expect(await failure(open(address), 'INVALID_INPUT')).toContain('The secret differs')

    for (const memory of [
      running,
      (await openStore({ ...address, secret: 'the second' })).owner(),
    ]) {
      await failure(memory.remember('blocked'), 'ERASED')
      expect((await memory.audit.verify({ checkpoint, deep: true })).ok).toBe(true)
    }
    expect((await running.audit.list({ action: 'rotate.secret' })).items).toHaveLength(1)
  })

  it('restores an older backup in place, and elsewhere asks for the old one', async () => {
    const { address, file } = await signedStore()
    await rotateSecret({ ...address, newSecret: 'the second' })
    const changed = { ...address, secret: 'the second' }
    await restore({ ...changed, file })
    expect(texts(await (await openStore(changed)).owner().list())).toEqual(['stays'])
    expect(
      await failure(restore({ ...newAddress(), secret: 'the second', file }), 'INVALID_INPUT'),
    ).toContain('as that was then')
  })

  it('takes the current one, and another', async () => {
    const { address } = await signedStore()
    for (const wrong of [{ secret: 'wrong', newSecret: 'new' }, { newSecret: address.secret }, {}])
      await failure(rotateSecret({ ...address, ...wrong }), 'INVALID_INPUT')
    await openStore(address)
  })
})

describe('a new signing key', () => {
  it('signs from then on, and what the old one signed still verifies', async () => {
    const { address, checkpoint, receipt, file } = await signedStore()
    await rotateSigningKey(address)
    const { key, formerKeys } = await rotateSigningKey(address)
    expect(formerKeys).toEqual([checkpoint.key, expect.any(String)])
    await archiveAudit({ ...address, folder: scratchFolder(), keepDays: 0 })
    await restore({ ...address, file, checkpoints: [checkpoint] })

    const memory = (await openStore(address)).owner()
    const newer = await memory.audit.checkpoint()
    expect((await memory.posture()).audit).toMatchObject({ key: newer.key, formerKeys })
    expect(newer.key).toBe(key)
    const lines = await exportOf(memory)
    for (const kept of [checkpoint, receipt, newer]) {
      expect((await memory.audit.verify({ checkpoint: kept })).ok).toBe(true)
      expect((await verifyAuditExport(lines, { checkpoint: kept })).ok).toBe(true)
    }
    expect([key, [key, ...formerKeys]].map((one) => verifyReceipt(receipt, { key: one }))).toEqual([
      false,
      true,
    ])
  })

  it('is needed on the stretches of older archives, so that the old key cannot hide events', async () => {
    const { address } = await signedStore()
    await archiveAudit({ ...address, folder: scratchFolder(), keepDays: 0 })
    const [{ statement }] = await logRows(address, 'stretches')
    await rotateSigningKey(address)
    const memory = (await openStore(address)).owner()
    expect((await memory.audit.verify()).ok).toBe(true)

    const lines = await exportOf(memory)
    const forged = lines.map((line) =>
      line.startsWith('{"stretch"') ? `{"stretch":${statement}}` : line,
    )
    expect((await verifyAuditExport(forged)).fault).toBe('altered')
    await behindTheGate(address, 'audit', `update stretches set statement = '${statement}'`)
    expect((await memory.audit.verify()).fault).toBe('altered')
  })

  it('is changed again by a restore that has only the retired one', async () => {
    const { address, file } = await signedStore()
    const { formerKeys } = await rotateSigningKey(address)
    const later = join(scratchFolder(), 'backup')
    await backup({ ...address, file: later })
    const memory = (await openStore(address)).owner()
    const checkpoints = [await memory.audit.checkpoint()]
    const ledger = join(scratchFolder(), 'ledger')
    writeFileSync(ledger, (await exportOf(memory)).join('\n'))
    const elsewhere = { ...newAddress(), secret: address.secret }
    const restored = await restore({ ...elsewhere, file, checkpoints, ledgers: [ledger] })
    expect(restored.tenants).toMatchObject([{ erased: 1 }])
    const { key } = await (await openStore(elsewhere)).owner().audit.checkpoint()
    expect(key).toBe(restored.newSigningKey)
    expect(formerKeys).not.toContain(key)

    // A backup with the lost key does not take the place of the new one, which has signed an archive by then.
    await archiveAudit({ ...elsewhere, folder: scratchFolder(), keepDays: 0 })
    await restore({ ...elsewhere, file: later })
    const { audit } = (await openStore(elsewhere)).owner()
    expect((await audit.checkpoint()).key).toBe(key)
    expect(await audit.verify({ checkpoint: checkpoints[0] })).toMatchObject({ ok: true })
  })

  it('is not rolled back unnoticed', async () => {
    const { address } = await signedStore()
    const goBack = await snapshot(address)
    await rotateSigningKey(address)
    await goBack()
    expect((await (await openStore(address)).owner().doctor()).ok).toBe(false)
  })

  it('cannot be claimed by another store', async () => {
    const [own, other] = [await signedStore(), await signedStore()]
    await rotateSigningKey(own.address)
    const [, succession] = await exportOf((await openStore(own.address)).owner())
    const forged = (await exportOf((await openStore(other.address)).owner())).toSpliced(
      1,
      0,
      succession,
    )
    expect((await verifyAuditExport(forged, { key: own.checkpoint.key })).fault).toBe('signature')
  })
})

it('signs what a scrub has cleared, and says first what that locks', async () => {
  const {
    address,
    checkpoint: { key },
  } = await signedStore()
  const plan = await scrub({ ...address, dryRun: true })
  expect(plan).toMatchObject({ locks: { length: 3 }, gone: [] })
  const statement = await scrub(address)
  expect(statement).toMatchObject({ finished: true, locks: plan.locks, gone: { length: 3 } })
  expect(statement.remains.join()).toContain('backups')
  expect(
    [statement, plan, { ...statement, remains: [] }].map((one) => verifyReceipt(one, { key })),
  ).toEqual([true, false, false])
  const { items } = await (await openStore(address)).owner().audit.list({ action: 'scrub' })
  expect(items).toMatchObject([{ how: 'finished' }])
})
