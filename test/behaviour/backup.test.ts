import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { Decrypter, generateIdentity, identityToRecipient } from 'age-encryption'
import { describe, expect, it } from 'vitest'
import { backup, open, restore } from '../../src/index.ts'
import { ALICE, says } from '../support/calendar.ts'
import {
  everything,
  failure,
  newAddress,
  openStore,
  scratchFolder,
  texts,
} from '../support/store.ts'

const BOB = { user: 'bob' }
const GRANT = {
  effect: 'allow',
  actions: ['read'],
  who: { roles: ['agent'] },
  memories: { private: true },
}

/** A store and its backup. Since then Alice was erased, a grant revoked and a hold placed. */
async function backedUp(options) {
  const opened = await openStore()
  const { owner, agent, address } = opened
  await agent(ALICE, 'bot').remember(says('Oslo'))
  await owner(BOB).rememberAll(['note\u2028of bob', { text: 'note private', private: true }])
  await owner({ tenant: 'other' }).remember('note of other')
  await owner().policy.add('grant', GRANT)
  const file = join(scratchFolder(), 'backup')
  const report = await backup({ ...address, file, ...options })
  await owner().person.erase('alice')
  await owner().policy.remove('grant')
  await owner().holds.place('case', { scope: BOB, memories: { private: true } })
  await owner(BOB).remember('note later')
  return { ...opened, file, report }
}

async function expectCaughtUp({ owner, agent }) {
  expect(texts(await owner().list())).toEqual(['note private', 'note\u2028of bob'])
  expect(texts(await agent(BOB).recall('note'))).toEqual(['note\u2028of bob'])
  expect(texts(await owner({ tenant: 'other' }).recall('note'))).toEqual(['note of other'])
  await failure(owner().forget({ scope: BOB }), 'FORBIDDEN')
  expect(JSON.stringify([await owner().actors.list(), await owner().audit.list()])).not.toContain(
    'alice',
  )
  expect((await owner().audit.verify({ deep: true })).ok).toBe(true)
}

async function ledgerOf(memory, options) {
  const ledger = join(scratchFolder(), 'audit.jsonl')
  const lines = await everything(({ cursor }) => memory.audit.export({ ...options, cursor }))
  writeFileSync(ledger, lines.join('\n'))
  return ledger
}

describe('a restore', () => {
  it('repeats the erasures and changes of rules since, also for a process that has the store open', async () => {
    const opened = await backedUp()
    const { address, file, report, owner } = opened
    expect(report.tenants).toMatchObject([{ tenant: 'default', memories: 3 }, { tenant: 'other' }])
    const checkpoint = await owner().audit.checkpoint()
    const { tenants } = await restore({ ...address, file, checkpoints: [checkpoint] })
    expect(tenants[0]).toMatchObject({
      memories: 2,
      erased: 1,
      amended: 2,
      lost: 1,
      knownUntil: null,
      relinked: false,
    })
    await expectCaughtUp(opened)
    expect((await owner().audit.verify({ checkpoint })).ok).toBe(true)
    expect((await owner().doctor()).ok).toBe(true)
    expect((await owner(BOB).remember('note later')).outcome).toBe('stored')
  })

  it('into a new place needs a ledger that reaches the checkpoint, and then is the same store', async () => {
    const { file, owner } = await backedUp()
    const checkpoints = [await owner().audit.checkpoint()]
    const place = newAddress()
    expect(await failure(restore({ ...place, file, checkpoints }), 'CORRUPT')).toContain(
      'erasures may be missing',
    )
    expect(
      await failure(
        open(place).then((store) =>
          store.as({ actor: 'a', role: 'owner' }).list().finally(store.close),
        ),
        'CORRUPT',
      ),
    ).toContain('did not finish')

    await restore({ ...place, file, checkpoints, ledgers: [await ledgerOf(owner())] })
    const restored = await openStore(place)
    await expectCaughtUp(restored)
    expect((await restored.owner().audit.verify({ checkpoint: checkpoints[0] })).ok).toBe(true)
  })

  it('applies a ledger to an old copy that has been used since, and keeps the events of both', async () => {
    const { file, owner } = await backedUp()
    const place = newAddress()
    const [erasure] = (await owner().audit.list({ action: 'person.erase' })).items
    expect((await restore({ ...place, file })).tenants[0].knownUntil < erasure.at).toBe(true)
    const old = await openStore(place)
    expect((await old.owner().list()).items).toHaveLength(3)
    await old.owner().retention.add('rule', { days: 1, action: 'notify' })
    const checkpoint = await owner().audit.checkpoint()
    expect((await old.owner().audit.verify({ checkpoint })).ok).toBe(false)
    const { tenants } = await restore({ ...place, ledgers: [await ledgerOf(owner())] })
    expect(tenants[0]).toMatchObject({ erased: 1, amended: 2, relinked: true })
    await expectCaughtUp(old)
    expect((await old.owner().audit.verify({ checkpoint })).ok).toBe(true)
    expect((await old.owner().audit.list({ action: 'retention.add' })).items).toHaveLength(1)
  })

  it('of a newer backup brings back what an older one lost, but for a scope erased in between', async () => {
    const { address, owner } = await openStore()
    const [older, newer] = ['older', 'newer'].map((name) => join(scratchFolder(), name))
    await owner().remember('first')
    await backup({ ...address, file: older })
    for (const scope of [ALICE, BOB]) await owner(scope).remember(scope.user)
    await backup({ ...address, file: newer })
    await restore({ ...address, file: older })
    await owner().person.erase('alice')
    await restore({ ...address, file: newer })
    expect(texts(await owner().list())).toEqual(['bob', 'first'])
    expect((await owner().audit.verify({ deep: true })).ok).toBe(true)
  })

  it('destroys nothing that is on hold, and tells of an edited backup and of a repeated undo', async () => {
    const { address, file, owner, agent } = await backedUp()
    await owner().holds.place('all of bob', { scope: BOB })
    expect(await failure(restore({ ...address, file }), 'FORBIDDEN')).toContain('"all of bob"')
    await owner().holds.release('all of bob')
    await agent().remember('poison')
    await owner().actors.undo('agent')
    const edited = gunzipSync(readFileSync(file)).toString().replace('note private', 'note edited')
    writeFileSync(file, gzipSync(edited))
    expect((await restore({ ...address, file })).tenants[0]).toMatchObject({
      altered: 1,
      undosLost: 0,
    })
  })

  it('changes nothing for a damaged file, an edited ledger or the backup of another store', async () => {
    const { address, file, owner } = await backedUp()
    const other = await backedUp()
    const [cut, ledger] = [`${file}.cut`, await ledgerOf(owner())]
    writeFileSync(cut, readFileSync(file).subarray(0, -6))
    writeFileSync(ledger, readFileSync(ledger, 'utf8').replace('person.erase', 'recall'))
    for (const [options, code] of [
      [{ file: cut }, 'CORRUPT'],
      [{ file: ledger }, 'CORRUPT'],
      [{ file: `${file}.absent` }, 'INVALID_INPUT'],
      [{ file, ledgers: [ledger] }, 'CORRUPT'],
      [{ file, ledgers: [await ledgerOf(other.owner())] }, 'CORRUPT'],
      [{ file: other.file }, 'CONFLICT'],
    ])
      await failure(restore({ ...address, ...options }), code)
    expect(texts(await owner().list())).toContain('note later')
  })
})

describe('a backup', () => {
  it('is an age file that only its recipients open', async () => {
    const identity = await generateIdentity()
    const { file, address } = await backedUp({ recipients: [await identityToRecipient(identity)] })
    const age = new Decrypter()
    age.addIdentity(identity)
    expect(gunzipSync(await age.decrypt(readFileSync(file))).toString()).toContain(
      'The city is Oslo',
    )
    for (const key of [{}, { identity: await generateIdentity() }, { passphrase: 'x' }])
      expect(await failure(restore({ ...address, file, ...key }), 'INVALID_INPUT')).toContain(
        'encrypted',
      )
    await restore({ ...address, file, identity: `# a comment\r\n${identity}\r\n` })
  })

  it('is consistent while others write', async () => {
    const { owner, address } = await openStore()
    const pair = (n) => owner().rememberAll([`left ${n}`, `right ${n}`])
    await pair(0)
    const file = join(scratchFolder(), 'backup')
    let writing = true
    const writes = (async () => {
      for (let n = 1; writing; n++) await pair(n).then(() => new Promise(setImmediate))
    })()
    await backup({ ...address, file })
    writing = false
    await writes
    const place = newAddress()
    const { tenants } = await restore({ ...place, file })
    expect(tenants[0].memories % 2).toBe(0)
    const copy = (await openStore(place)).owner()
    expect([
      (await copy.doctor()).checks[1].ok,
      (await copy.audit.verify({ deep: true })).ok,
    ]).toEqual([true, true])
  })

  it('that fails overwrites nothing and leaves nothing', async () => {
    const { file, address, owner } = await backedUp()
    await owner().rememberAll(Array.from({ length: 600 }, (_, n) => `more than a buffer ${n}`))
    await failure(backup({ ...address, file }), 'CONFLICT')
    await failure(backup({ ...address, file: `${file}2`, recipients: ['age1x'] }), 'INVALID_INPUT')
    await failure(backup({ ...address, file: join(`${file}3`, 'x') }), 'UNAVAILABLE')
    await failure(backup({ ...newAddress(), file: `${file}4` }), 'NOT_FOUND')
    expect([existsSync(file), readdirSync(join(file, '..'))]).toEqual([true, ['backup']])
  })
})

describe('a restore', () => {
  async function withBackups(options) {
    const opened = await openStore(options)
    const save = async () => {
      const file = join(scratchFolder(), 'backup')
      await backup({ ...opened.address, file })
      return () => restore({ ...opened.address, file })
    }
    return { ...opened, save }
  }

  it('gives back what a memory replaced that was voided before it was erased', async () => {
    const { owner, agent, save } = await withBackups()
    const honest = await agent(ALICE, 'peer').remember(says('Oslo'))
    const lie = await agent(ALICE, 'bot').remember({ ...says('Rome'), replaces: honest.id })
    const goBack = await save()
    await owner().actors.undo('bot')
    await owner().forget({ ids: [lie.id] })
    await goBack()
    expect((await owner(ALICE).fact('city')).value).toBe('Oslo')
  })

  it('erases what only a later backup has of an erased scope, also if the clock stood still', async () => {
    const { owner, agent, save } = await withBackups({ clock: () => new Date('2100-01-01') })
    await owner(BOB).remember('note of bob')
    await owner().forget({ scope: ALICE })
    const goBack = await save()
    await agent(ALICE, 'bot').remember('note of alice')
    await owner().move((await owner(BOB).remember('note for alice')).id, ALICE)
    const goForward = await save()
    await goBack()
    await owner().forget({ scope: ALICE })
    await owner(ALICE).remember('note of the next alice')
    const goToLatest = await save()
    await goForward()
    expect(texts(await owner().list())).toEqual(['note of bob'])
    expect((await owner().actors.list()).items).toEqual([])
    await goToLatest()
    expect(texts(await owner().list())).toEqual(['note of the next alice', 'note of bob'])
  })

  it('lets an erased user start afresh', async () => {
    const { owner, save } = await withBackups()
    await owner(ALICE).remember(says('Oslo'))
    const goBack = await save()
    await owner().person.erase('alice')
    for (const city of ['Rome', 'Lyon']) {
      await owner(ALICE).remember({ ...says(city), validFrom: '2020-01-01' })
      expect((await owner(ALICE).fact('city')).value).toBe(city)
      await goBack()
    }
  })
})

it("undoes a correction again, although the backup's outbox still has the correction", async () => {
  const { owner, agent, address } = await openStore()
  const { id } = await owner().remember('note')
  await owner().review.accept((await agent({}, 'vandal').correct(id, 'another')).id)
  const file = join(scratchFolder(), 'backup')
  await backup({ ...address, file })
  await owner().actors.undo('vandal')
  await restore({ ...address, file })
  expect((await owner().get(id)).standing).toBe('current')
})
