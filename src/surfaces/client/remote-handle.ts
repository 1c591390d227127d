import type { Handle } from '../../core/handle/handle.ts'
import { methodFor, type Send } from '../../core/handle/method.ts'
import ARGUMENTS from './arguments.json' with { type: 'json' }

/** A handle that imports none of the store's code. `test/contract` generates its method table from the operations. */
export function remoteHandle(send: Send): Handle {
  const handle: Record<string, unknown> = {}
  for (const [name, fields] of Object.entries(ARGUMENTS)) {
    const [first = '', member] = name.split('.')
    const method = methodFor(name, fields, send)
    handle[first] = member ? Object.assign(handle[first] ?? {}, { [member]: method }) : method
  }
  return handle as unknown as Handle
}
