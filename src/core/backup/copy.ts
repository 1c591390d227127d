import * as z from 'zod'
import type { Verdict } from '../../model/audit/verdict.ts'
import { AsknownError } from '../../model/errors.ts'
import { aFunction, identifier, validate } from '../../model/validation.ts'
import { type CopyTarget, intoEmptyStore } from '../../storage/copy-target.ts'
import type { LearningStore } from '../../storage/learning/learning-store.ts'
import { address } from '../address.ts'
import { checkLog, evidenceOf } from '../log/check.ts'
import { contentsOf } from '../runtime/runtime.ts'
import type { Started } from '../start.ts'
import { announce, expectTenants, tenantsOf, withStore } from './whole-store.ts'

const copyOptions = z.strictObject({
  from: address,
  /** It must be empty. Its secret may differ from the original's. */
  to: address,
  /** The actor that the audit log records for the copy. */
  actor: identifier.default('operator'),
  /** Called with the number of rows copied so far. */
  onProgress: aFunction<(rows: number) => void>().optional(),
})
export type CopyOptions = z.input<typeof copyOptions>

export interface CopiedTenant {
  tenant: string
  memories: number
  /** The result of verifying the copied log. Damage in the original is copied too. */
  log: Verdict
}

/**
 * Copies a whole store, with its history and its audit log, to an empty place on either engine,
 * and checks every row. Stop the application first: any call meanwhile fails the copy.
 *
 * @example
 * await copy({ from: { location: './memory' }, to: { location: 'postgres://db/app', secret } })
 */
export async function copy(options: CopyOptions): Promise<{ tenants: CopiedTenant[] }> {
  const { from, to, actor, onProgress } = validate(copyOptions, options)
  if (typeof to.location !== 'string' && to.location === from.location) {
    const cause =
      'to.location: a copy needs a connection to each side, so sharing one pool could deadlock.'
    throw new AsknownError('INVALID_INPUT', `${cause} Give it a URL or a pool of its own.`)
  }
  return withStore(from, async (source) => {
    const { keys } = contentsOf(source.runtime)
    const names = await expectTenants(source)
    return await intoEmptyStore(to, keys, async (target) => {
      const tenants: CopiedTenant[] = []
      const before = new Map<string, string>()
      let rows = 0
      const onRows = (count: number): void => {
        rows += count
        onProgress?.(rows)
      }
      for (const tenant of names) {
        await announce(source, { name: 'copy', tenant, actor })
        before.set(tenant, await progressOf(source, tenant))
        tenants.push(await copyTenant(source, target, tenant, onRows))
      }
      await expectUnused(source, before)
      return { tenants }
    })
  })
}

/** The store is copied before the log, so that the copied log is never behind it. */
async function copyTenant(
  { runtime }: Started,
  target: CopyTarget & { learning: LearningStore },
  tenant: string,
  onRows: (count: number) => void,
): Promise<CopiedTenant> {
  const { memories = 0 } = await contentsOf(runtime).memory.copyTo(target.memory, tenant, onRows)
  await runtime.log.copyTo(target.log, tenant, onRows)
  if (!(runtime.learning instanceof Error))
    await runtime.learning.copyTo(target.learning, tenant, onRows)
  const logHead = await target.memory.read(tenant, async ({ state }) => state.logHead)
  return {
    tenant,
    memories,
    log: await checkLog(target.log, tenant, evidenceOf(logHead, contentsOf(runtime).keys)),
  }
}

/** A value that changes whenever the tenant commits or logs anything. */
async function progressOf({ runtime }: Started, tenant: string): Promise<string> {
  const { lastEvent } = await contentsOf(runtime).memory.read(tenant, async ({ state }) => state)
  const { size } = await runtime.log.read(tenant, ({ events }) => events.head())
  return `${lastEvent}/${size}`
}

async function expectUnused(source: Started, before: ReadonlyMap<string, string>): Promise<void> {
  for (const tenant of await tenantsOf(source)) {
    if ((await progressOf(source, tenant)) === before.get(tenant)) continue
    const remedy = 'Stop whatever reads or writes it, delete the copy, and copy again.'
    throw new AsknownError('CONFLICT', `The store was used during the copy. ${remedy}`)
  }
}
