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
  /** Whether to create or migrate the tables when needed. If false, opening a store that needs it fails. */
  migrate: z.boolean().default(true),
  /** Reports progress, in memories, while the index of an older store is rebuilt on opening. */
  onUpgrade: aFunction<(done: number, total: number) => void>().optional(),
  clock: aFunction<() => Date>().optional(),
  /** Which claims extracted from captured turns are accepted without review. Default: `own`. */
  admit: z.enum(ADMITS).optional(),
  /** Whether this process runs extraction and embedding in the background. If false, call `work`. Default: true. */
  background: z.boolean().default(true),
})

/** A numeric deadline below this is a duration in milliseconds. Any other is a timestamp. */
const LONGEST_WAIT = 10 ** 11

const workOptions = z.strictObject({
  /** When to stop: a date, a `Date.now()` timestamp, or milliseconds from now. Default: when all work is done. */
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
  /** Run only this job. Default: both. */
  only: z.enum(JOBS).optional(),
  /** Called after each step, with the totals so far. */
  onProgress: aFunction<(report: WorkReport) => void>().optional(),
})
export type WorkOptions = z.input<typeof workOptions>

const clockReading = z.object({ clock: time })

/** A global symbol, since a framework may bundle this file twice and share one store between the copies. */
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
   * Runs the pending background work until the deadline. Rejects if a model fails.
   *
   * @example
   * const { pending } = await store.work({ deadline: 5000 })
   */
  work(options?: WorkOptions): Promise<WorkReport>

  /** Waits for the background work that is pending now. Rejects if a model fails or the budget is used up. */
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
  // An old index still works, so a failed rebuild must not stop a damaged store from being opened and examined.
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

/** The store's internals, for the server, which must authenticate a caller before it can use the gate. */
export function insideOf(store: Store): Started {
  const started: Started | undefined = Reflect.get(Object(store), INSIDE)
  if (started) return started
  throw new AsknownError('INVALID_INPUT', 'store: must be what open() resolves to.')
}
