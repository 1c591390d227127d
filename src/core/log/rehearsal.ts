import type { EventDraft } from '../../model/audit/event.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { appendEvents } from './append.ts'

/** As many ids as a large recall delivers, so that the trial event needs as much space as a real one. */
const DELIVERED = 100

/** A load balancer's health check waits no longer than this. */
const TIMEOUT_MS = 2000

/** Throws if the log could not accept a recall's event now. The trial append is rolled back. */
export function expectLoggable(runtime: Runtime, tenant: string): Promise<void> {
  const draft: EventDraft = {
    id: runtime.newEventId(),
    at: runtime.clock(),
    action: 'recall',
    outcome: 'ok',
    actor: 'asknown',
    role: 'none',
    scope: {},
    detail: { memories: Array.from({ length: DELIVERED }, () => runtime.newMemoryId()) },
  }
  const options = { durable: false, lockTimeoutMs: TIMEOUT_MS, withSpareRoom: true }
  return runtime.log.rehearse(tenant, (log) => appendEvents(log, [draft]), options)
}
