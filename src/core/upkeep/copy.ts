import * as z from 'zod'
import type { Verdict } from '../../model/audit/chain.ts'
import { unique } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import { callerOf } from '../../model/identity.ts'
import { identifier, validate } from '../../model/validation.ts'
import { type CopyTarget, intoEmptyStore } from '../../storage/copy-target.ts'
import { address } from '../address.ts'
import { checkLog } from '../audit/verify.ts'
import { operation } from '../gate/operation.ts'
import { contentsOf } from '../gate/runtime.ts'
import { type Started, start } from '../start.ts'

const copyOptions = z.strictObject({
  from: address,
  /** It must be empty. Its secret may differ from the original's. */
  to: address,
  /** Whom the log names for the copy. */
  actor: identifier.default('operator'),
  /** Called with the number of rows copied so far. */
  onProgress: z
    .custom<(rows: number) => void>((value) => typeof value === 'function', 'must be a function')
    .optional(),
})
export type CopyOptions = z.input<typeof copyOptions>

export interface CopiedTenant {
  tenant: string
  memories: number
  /** The verdict on the copied log. A fault in the original's is copied with it. */
  log: Verdict
}

/** A copy reads everything, so it is an event in the tenant's log, and thus in both logs. */
const announce = operation({
  name: 'copy',
  permission: 'administer',
  input: z.undefined(),
  output: z.number(),
  request: () => undefined,
  run: (_, call) => call.read(async ({ state }) => state.lastEvent),
})

/**
 * Copies a whole store, with its history and its audit log, to an empty place on either engine,
 * and checks every row. Stop the original's writers first: a write meanwhile fails the copy.
 *
 * @example
 * await copy({ from: { location: './memory' }, to: { location: 'postgres://db/app', secret } })
 */
export async function copy(options: CopyOptions): Promise<{ tenants: CopiedTenant[] }> {
  const { from, to, actor, onProgress } = validate(copyOptions, options)
  const source = await start(from, { migrate: true, clock: Date.now })
  try {
    const { memory, keys } = contentsOf(source.runtime)
    const names = unique([
      ...(await memory.tenants()),
      ...(await source.runtime.log.tenants()),
    ]).sort()
    if (names.length === 0) {
      throw new AsknownError(
        'NOT_FOUND',
        'The store to copy has never been used. Check its location.',
      )
    }
    return await intoEmptyStore(to, keys, async (target) => {
      const tenants: CopiedTenant[] = []
      const lastEvents = new Map<string, unknown>()
      let rows = 0
      const onRows = (count: number): void => {
        rows += count
        onProgress?.(rows)
      }
      for (const tenant of names) {
        const caller = callerOf({ actor, role: 'owner', scope: { tenant } })
        await source.recorder.drain(tenant)
        lastEvents.set(tenant, await source.gate.pass(announce, caller, undefined))
        tenants.push(await copyTenant(source, target, tenant, onRows))
      }
      await expectUnchanged(source, lastEvents)
      return { tenants }
    })
  } finally {
    await source.close()
  }
}

/** The store goes first, so that the copied log is never behind it. */
async function copyTenant(
  { runtime }: Started,
  target: CopyTarget,
  tenant: string,
  onRows: (count: number) => void,
): Promise<CopiedTenant> {
  const { memories = 0 } = await contentsOf(runtime).memory.copyTo(target.memory, tenant, onRows)
  await runtime.log.copyTo(target.log, tenant, onRows)
  const anchor = await target.memory.read(tenant, async ({ state }) => state.anchor)
  return { tenant, memories, log: await checkLog(target.log, tenant, anchor) }
}

async function expectUnchanged(
  { runtime }: Started,
  lastEvents: ReadonlyMap<string, unknown>,
): Promise<void> {
  const { memory } = contentsOf(runtime)
  for (const tenant of await memory.tenants()) {
    const { lastEvent } = await memory.read(tenant, async ({ state }) => state)
    if (lastEvent === lastEvents.get(tenant)) continue
    const remedy = 'Stop its writers, delete the copy, and copy again.'
    throw new AsknownError('CONFLICT', `The store was written to during the copy. ${remedy}`)
  }
}
