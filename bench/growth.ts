import { statSync } from 'node:fs'
import { join } from 'node:path'
import { archiveAudit, type Handle, open } from 'asknown'
import { DAY } from '../src/model/time.ts'
import { CUSTOMERS, fillTenant, notes } from './heavy-calls.ts'
import { inScratchFolder, median, milliseconds } from './measure.ts'

const RECALLS = 100_000
const AT_ONCE = 100
const OWNER = { actor: 'bench', role: 'owner' } as const

async function medianOf(work: () => Promise<unknown>): Promise<number> {
  return median([await milliseconds(work), await milliseconds(work), await milliseconds(work)])
}

async function recall(memory: Handle, times: number): Promise<void> {
  for (let made = 0; made < times; made += AT_ONCE)
    await Promise.all(Array.from({ length: AT_ONCE }, () => memory.recall('deploy test build')))
}

async function withOwner<T>(location: string, work: (owner: Handle) => Promise<T>): Promise<T> {
  // A month back, so that the log no longer keeps what it does only for the latest reads.
  const store = await open({ location, clock: () => new Date(Date.now() - 30 * DAY) })
  return work(store.as(OWNER)).finally(() => store.close())
}

/** What a long audit log costs an upkeep and the disk. */
async function measureLog(folder: string): Promise<void> {
  const location = join(folder, 'log')
  const times = await withOwner(location, async (owner) => {
    await owner.rememberAll(notes(30))
    const after = async (recalls: number): Promise<{ full: number; upkeep: number }> => {
      await recall(owner, recalls)
      return { full: await medianOf(owner.audit.verify), upkeep: await medianOf(owner.upkeep) }
    }
    return { short: await after(RECALLS / 10), long: await after(RECALLS * 0.9) }
  })
  const bytes = (): string => (statSync(join(location, 'audit.db')).size / RECALLS).toFixed(0)
  const before = bytes()
  await archiveAudit({ location, folder: join(folder, 'archives'), keepDays: 0 })
  console.log(`A log of ${RECALLS} recalls, against a tenth of that:`, {
    'a full verification': (times.long.full / times.short.full).toFixed(1),
    'an upkeep': (times.long.upkeep / times.short.upkeep).toFixed(1),
    'bytes a recall, before and after an archive': `${before}, ${bytes()}`,
  })
}

/** A name of two letters is one that the index cannot serve. */
async function measureFind(folder: string): Promise<void> {
  const store = await open({ location: join(folder, 'customers') })
  await fillTenant(store, 'default')
  const find = (name: string) =>
    medianOf(() => store.as(OWNER).person.find('customer7', { names: [name] }))
  const [indexed, scanned] = [await find('Ada Lovelace'), await find('Xi')]
  console.log(`person.find among ${CUSTOMERS} customers, in ms:`, { indexed, scanned })
  await store.close()
}

await inScratchFolder(measureLog)
await inScratchFolder(measureFind)
