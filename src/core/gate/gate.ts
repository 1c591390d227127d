import { AsknownError, isRefusal, unlessFault } from '../../model/errors.ts'
import { type Caller, RoleRefusal } from '../../model/identity.ts'
import { isMemoryId } from '../../model/ids.ts'
import { isWholeTenant } from '../../model/scope.ts'
import type { Tracer } from '../../model/tracing.ts'
import { validate, validateInParts } from '../../model/validation.ts'
import { BRIEFLY } from '../log/recorder.ts'
import { Call, type Services } from './call.ts'
import type { Delivery } from './delivery.ts'
import type { Operation } from './operation.ts'

/** The one path of every operation, from every surface: validate, authorise, run, audit. */
export class Gate {
  readonly #services: Services
  readonly #tracer: Tracer
  readonly #running = new Set<Promise<unknown>>()
  #closed = false

  constructor(services: Services, tracer: Tracer = (_, work) => work()) {
    this.#tracer = tracer
    this.#services = services
  }

  pass(
    operation: Operation,
    caller: Caller,
    request: unknown,
    delivery: Delivery = {},
  ): Promise<unknown> {
    const run = (): Promise<unknown> =>
      this.#run(
        operation,
        request,
        new Call(this.#services, caller, { operation, request, delivery }),
      )
    return this.#tracer(operation.name, () => this.whileOpen(run))
  }

  /** Keeps the store from closing during `work`, such as authenticating a caller. */
  async whileOpen<T>(work: () => Promise<T>): Promise<T> {
    if (this.#closed) throw new AsknownError('UNAVAILABLE', 'The store is closed. Open it again.')
    const running = work()
    this.#running.add(running)
    try {
      return await running
    } finally {
      this.#running.delete(running)
    }
  }

  /** Stops accepting calls, and waits for those in progress. */
  async close(): Promise<void> {
    this.#closed = true
    await Promise.allSettled(this.#running)
  }

  async #run(operation: Operation, request: unknown, call: Call): Promise<unknown> {
    let named: readonly string[] | undefined
    try {
      const input = operation.longList
        ? await validateInParts(operation.input, request, operation.longList)
        : validate(operation.input, request)
      named = operation.names?.(input)
      await authorise(operation, call)
      const result = await operation.run(input, call)
      await call.finish('ok')
      return result
    } catch (error) {
      call.discard()
      call.record({ memories: named?.length ? named.filter(isMemoryId) : undefined })
      // A refusal must be logged before it is returned. A fault is logged best-effort, since the log may be its cause.
      // An unexpected error is logged with the code that the server reports for it.
      const code = error instanceof AsknownError ? error.code : 'UNAVAILABLE'
      await (isRefusal(error) ? call.finish(code) : unlessFault(call.finish(code, BRIEFLY)))
      throw error
    }
  }
}

/** Checks that the caller may run the operation at all. Access to each memory is checked in the transaction. */
async function authorise({ name, permission, wholeTenant }: Operation, call: Call): Promise<void> {
  const { role, permissions, scope } = call.caller
  const isGranted = async (): Promise<boolean> =>
    (permission === 'read' || permission === 'write') &&
    call.read(async () => call.access.hasGrant(permission))
  if (!permissions.includes(permission) && !(await isGranted()))
    throw new RoleRefusal(role, name, permission)
  if ((wholeTenant || permission === 'administer') && !isWholeTenant(scope)) {
    const remedy = 'It takes a handle whose scope sets no user, project, agent or session.'
    throw new AsknownError('FORBIDDEN', `${name} concerns the whole tenant. ${remedy}`)
  }
}
