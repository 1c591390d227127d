import { expectLoggable } from '../../core/log/rehearsal.ts'
import { contentsOf } from '../../core/runtime/runtime.ts'
import type { Started } from '../../core/start.ts'
import { unlessFault } from '../../model/errors.ts'
import { DEFAULT_TENANT } from '../../model/scope.ts'

/** How long a result is cached, in milliseconds. The probe needs no credential, so it must not load the databases. */
const FRESH_FOR = 1000

/** Whether the store responds, and its audit log could record a recall. */
export function readiness({ runtime, gate }: Started): () => Promise<boolean> {
  const probe = async (): Promise<true> => {
    await contentsOf(runtime).memory.read(DEFAULT_TENANT, async () => {})
    await expectLoggable(runtime, DEFAULT_TENANT)
    return true
  }
  const forget = (): void => {
    latest = undefined
  }
  let latest: Promise<true | undefined> | undefined
  return async () => {
    latest ??= unlessFault(gate.whileOpen(probe)).finally(() =>
      setTimeout(forget, FRESH_FOR).unref(),
    )
    return (await latest) ?? false
  }
}
