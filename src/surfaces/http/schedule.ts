import { tenantsOf } from '../../core/backup/whole-store.ts'
import type { Started } from '../../core/start.ts'
import { handleFor } from '../../core/store.ts'
import { lastUpkeep } from '../../core/upkeep/upkeep.ts'
import { callerOf } from '../../model/identity.ts'
import { DAY } from '../../model/time.ts'
import { traceOf } from './log.ts'
import type { Monitor } from './monitor.ts'

const KEEPER = 'asknown'

/**
 * Resumes background work that other processes left, and runs each tenant's upkeep once a day. The
 * last run's time comes from the audit log, so several servers share the work without other state.
 */
export async function doChores(store: Started, monitor: Monitor, stop: AbortSignal): Promise<void> {
  const failed = (fields: object): void => {
    monitor.failedUpkeeps.inc()
    monitor.log({ level: 'error', event: 'upkeep', ...fields })
  }
  const keep = async (tenant: string): Promise<void> => {
    const caller = callerOf({ actor: KEEPER, role: 'owner', scope: { tenant } })
    const { runtime } = store
    const last = await lastUpkeep({ runtime, caller }, KEEPER)
    if (Math.abs(runtime.clock() - last) < DAY) return
    const { alarm, retention, decay } = await handleFor(store.gate, caller).upkeep({
      unattended: true,
    })
    if (alarm) failed({ tenant, alarm })
    else
      monitor.log({
        level: 'info',
        event: 'upkeep',
        erased: retention?.erased,
        decayed: decay?.archived,
      })
  }
  try {
    await store.runtime.workers.resume()
    for (const tenant of await tenantsOf(store)) {
      if (!stop.aborted) await keep(tenant).catch((error) => failed({ tenant, ...traceOf(error) }))
    }
  } catch (error) {
    failed(traceOf(error))
  }
}
