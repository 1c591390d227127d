import { rmSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { backup, restore } from '../../src/index.ts'
import { failure, openStore, scratchFolder, texts } from '../support/store.ts'

const newFile = () => join(scratchFolder(), 'backup')

describe.each([
  ['emptied', truncateSync],
  ['deleted', rmSync],
])('a memory.db that is %s', (_, lose) => {
  async function afterLoss() {
    const { store, owner, address } = await openStore()
    await owner().remember('Saved before the loss')
    const file = newFile()
    await backup({ ...address, file })
    await store.close()
    lose(join(address.location, 'memory.db'))
    return { address, file }
  }

  async function health(address) {
    const { store, owner } = await openStore(address)
    const oks = [(await owner().doctor()).ok, (await owner().upkeep()).ok]
    const memories = texts(await owner().list())
    await store.close()
    return { oks, memories }
  }

  it('fails doctor, upkeep and backup, also after a write, until the loss is accepted', async () => {
    const { address } = await afterLoss()
    await failure(backup({ ...address, file: newFile() }), 'CORRUPT')
    const { store, owner } = await openStore(address)
    await owner().remember('Saved after it')
    await store.close()
    expect((await health(address)).oks).toEqual([false, false])
    await failure(backup({ ...address, file: newFile() }), 'CORRUPT')

    await restore(address)
    expect(await health(address)).toEqual({ oks: [true, true], memories: ['Saved after it'] })
    await backup({ ...address, file: newFile() })
  })

  it('refuses an erasure or a rule, which the restore of its backup would undo', async () => {
    const { owner } = await openStore((await afterLoss()).address)
    await failure(owner().person.erase('sam'), 'CORRUPT')
    await failure(owner().holds.place('case', {}), 'CORRUPT')
    expect((await owner().holds.list()).items).toEqual([])
  })

  it('is well again once its backup is restored', async () => {
    const { address, file } = await afterLoss()
    expect((await health(address)).oks).toEqual([false, false])
    await restore({ ...address, file })
    const memories = ['Saved before the loss']
    expect(await health(address)).toEqual({ oks: [true, true], memories })
  })
})

it.skipIf(process.platform === 'win32')(
  'acknowledges no write to a memory.db that was deleted while it was open',
  async () => {
    const { owner, address } = await openStore()
    await owner().remember('Saved before the loss')
    rmSync(join(address.location, 'memory.db'))
    expect(await failure(owner().remember('Saved after it'), 'UNAVAILABLE')).toContain('deleted')
    expect((await owner().doctor()).ok).toBe(false)
  },
)
