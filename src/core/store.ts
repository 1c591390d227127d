import * as z from 'zod'
import type { CheckoutFinder } from '../model/anchors/checkout.ts'
import { AsknownError, unlessFault } from '../model/errors.ts'
import { ADMITS } from '../model/extraction/admission.ts'
import { type Caller, callerOf, type Identity } from '../model/identity.ts'
import { expectCryptography } from '../model/keys/runtime.ts'
import { redactText } from '../model/secrets/redaction.ts'
import { time } from '../model/time.ts'
import { inSpan } from '../model/tracing.ts'
import { aFunction, validate } from '../model/validation.ts'
import { address } from './address.ts'
import { ExtractionJob } from './extraction/job.ts'
import type { Gate } from './gate/gate.ts'
import type { Handle } from './handle/handle.ts'
import { createHandle, operationNamed } from './handle/handle.ts'
import type { ModelSet } from './models/model.ts'
import type { Started } from './start.ts'
import { start } from './start.ts'
import { rebuildOldIndexes } from './upkeep/reindex.ts'
import type { WorkReport } from './work/worker.ts'
import { JOBS } from './work/workers.ts'

export const storeOptions = address.extend({
  /** Whether to create or update the tables if need be. If not, such a store is refused. */
  migrate: z.boolean().default(true),
  /** Called with how many memories are indexed anew, and of how many, as a store of an older format opens. */
  onUpgrade: aFunction<(done: number, total: number) => void>().optional(),
  clock: aFunction<() => Date>().optional(),
  /** Which claims of the turns that it captures count without review. Default: `own`. */
  admit: z.enum(ADMITS).optional(),
  /** Whether this process extracts and embeds by itself. If not, call `work`. Default: true. */
  background: z.boolean().default(true),
})

/** No time that is meant as a deadline is this early, and no wait this long. */
const LONGEST_WAIT = 10 ** 11

const workOptions = z.strictObject({
  /** When to stop: a time, also as `Date.now()` gives one, or so many milliseconds from now. Default: when it is all done. */
  deadline: z
    .union(
      [
        z.number().transform((given) => (given < LONGEST_WAIT ? Date.now() + given : given)),
        z.literal(Infinity),
        time,
      ],
      {
        error: 'must be a Date, ISO 8601 or a number of milliseconds',
      },
    )
    .optional(),
  /** Default: both. */
  only: z.enum(JOBS).optional(),
  /** Called after each step, with the figures so far. */
  onProgress: aFunction<(report: WorkReport) => void>().optional(),
})
export type WorkOptions = z.input<typeof workOptions>

const clockReading = z.object({ clock: time })

/** Registered, since a framework may bundle this file twice and share one store between the two. */
const INSIDE = Symbol.for('asknown.started')

export interface Store {
  /**
   * A handle for one caller. It is cheap, so make one for each request.
   *
   * @example
   * const memory = store.as({ actor: 'support-bot', role: 'agent', scope: { user: 'alice' } })
   */
  as(identity: Identity): Handle

  /**
   * Does the background work that is pending, until the deadline. It fails if a model does.
   *
   * @example
   * const { pending } = await store.work({ deadline: 5000 })
   */
  work(options?: WorkOptions): Promise<WorkReport>

  /** Waits until the background work that is pending now is done. It fails if a model does, or its budget is used up. */
  ready(): Promise<void>

  /** Waits for the calls under way, then closes what `open` opened. */
  close(): Promise<void>
}

export async function openStore(
  { clock, migrate, onUpgrade, background, admit, ...where }: z.output<typeof storeOptions>,
  adapters: { models: ModelSet | undefined; checkoutAround: CheckoutFinder },
): Promise<Store> {
  expectCryptography()
  const started = await start(where, {
    migrate,
    ...adapters,
    background,
    admit,
    tracer: inSpan,
    redact: redactText,
    extraction: (runtime, gate) => new ExtractionJob(runtime, gate),
    clock: clock ? () => validate(clockReading, { clock: clock() }).clock : Date.now,
    hasOwnClock: clock !== undefined,
  })
  const { gate, close } = started
  const { workers } = started.runtime
  // An old index still serves, so a damaged store can be opened and examined.
  await unlessFault(rebuildOldIndexes(started.runtime, onUpgrade))
  const work = async (options: WorkOptions = {}): Promise<WorkReport> => {
    const { deadline = Infinity, ...rest } = validate(workOptions, options)
    return workers.drain(deadline, rest)
  }
  let closing: Promise<void> | undefined
  const store: Store = {
    as: (identity) => handleFor(gate, callerOf(identity)),
    work,
    async ready() {
      await workers.drain(Infinity, { isStrict: true })
    },
    close() {
      closing ??= close()
      return closing
    },
  }
  return Object.defineProperty(store, INSIDE, { value: started })
}

export function handleFor(gate: Pick<Gate, 'pass'>, caller: Caller): Handle {
  return createHandle((name, request) => gate.pass(operationNamed(name), caller, request))
}

/** For the server, which stands between a store's gate and callers that it has yet to identify. */
export function insideOf(store: Store): Started {
  const started: Started | undefined = Reflect.get(Object(store), INSIDE)
  if (started) return started
  throw new AsknownError('INVALID_INPUT', 'store: must be what open() resolves to.')
}
