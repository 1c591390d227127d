import { z } from 'zod'
import { SCRUB_FORMAT, type ScrubStatement } from '../../model/audit/receipt.ts'
import { unique } from '../../model/collections.ts'
import { toIso } from '../../model/time.ts'
import { validate } from '../../model/validation.ts'
import type { Part } from '../../storage/sql/part.ts'
import type { Places } from '../../storage/storage.ts'
import { operatorAddress } from '../address.ts'
import { contentsOf, type Runtime } from '../runtime/runtime.ts'
import { scrub as finishOwed } from '../scrub/scrub.ts'
import { announce, tenantsOf, withStore } from './whole-store.ts'

const ELSEWHERE = [
  'backups, exports, and archives that have names',
  "the disk's free blocks and snapshots, unless the disk is encrypted",
]

const options = operatorAddress.extend({
  /** Only say what would be locked. */
  dryRun: z.boolean().default(false),
})
export type ScrubOptions = z.input<typeof options>

/** One of the store's databases. */
interface Target {
  name: string
  isLocal: boolean
  part: Pick<Part<unknown>, 'tablesToRewrite' | 'rewrite' | 'residue'>
  /** Which calls are blocked while it is rewritten. */
  serves: string
}

/**
 * Finishes every erasure of every tenant, as far as a database client can, and returns a signed statement of what is
 * gone and what remains. On PostgreSQL it requires the role that owns the tables.
 *
 * @example
 * const { finished, remains } = await scrub({ location: 'postgres://owner@db/app', secret })
 */
export async function scrub(given: ScrubOptions): Promise<ScrubStatement> {
  const { dryRun, actor, ...where } = validate(options, given)
  return withStore(where, async (store) => {
    const { runtime } = store
    const targets = targetsOf(runtime)
    const plan = {
      format: SCRUB_FORMAT,
      at: toIso(runtime.clock()),
      locks: targets.map(lockOf),
      dryRun,
    }
    const { signer } = contentsOf(runtime).keys
    if (dryRun) return signer.sign({ ...plan, finished: false, gone: [], remains: [] })

    const failures = runtime.learning instanceof Error ? [runtime.learning.message] : []
    const tenants = await tenantsOf(store)
    let isOwed = false
    for (const tenant of tenants) {
      await store.ledger.catchUp(tenant)
      if (!(await finishOwed(store, tenant))) isOwed = true
    }
    const gone: string[] = []
    for (const target of targets) {
      if ((await target.part.rewrite()) && !isOwed)
        gone.push(`the tables and indexes of ${target.name}`)
      else failures.push(obstacleOf(target))
    }
    const finished = failures.length === 0
    for (const tenant of tenants) {
      await announce(store, { name: 'scrub', tenant, actor }, async (call) =>
        call.record({ how: finished ? 'finished' : 'unfinished' }),
      )
    }
    const residue = targets.flatMap(({ part }) => part.residue('rewrite'))
    return signer.sign({
      ...plan,
      finished,
      gone,
      remains: unique([...failures, ...residue, ...ELSEWHERE]),
    })
  })
}

function targetsOf(runtime: Runtime): Target[] {
  const { places, log, learning } = runtime
  const at = (what: string, { name, isLocal }: Places['store']) => ({
    name: `${what} in ${name}`,
    isLocal,
  })
  const targets: Target[] = [
    { ...at('the store', places.store), part: contentsOf(runtime).memory, serves: 'writes' },
    { ...at('the audit log', places.log), part: log, serves: 'reads and writes' },
  ]
  if (learning instanceof Error) return targets
  return [
    ...targets,
    { ...at('the learning store', places.store), part: learning, serves: 'feedback' },
  ]
}

function lockOf({ name, isLocal, part, serves }: Target): string {
  if (isLocal) return `${name}, against every tenant's ${serves} while it is rewritten`
  const tables = part.tablesToRewrite().join(', ')
  return `${name}, one table at a time, against every call that needs that table: ${tables}`
}

function obstacleOf({ name, isLocal }: Target): string {
  const cause = isLocal
    ? 'another program is reading it or the disk is full'
    : 'an open transaction, a replication slot or a standby still needs the old rows'
  return `${name}, since ${cause}: end that, and scrub again`
}
