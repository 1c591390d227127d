import { setMaxListeners } from 'node:events'
import pLimit from 'p-limit'
import QuickLRU from 'quick-lru'
import type { CheckoutFinder } from '../model/anchors/checkout.ts'
import { AsknownError, unlessFault } from '../model/errors.ts'
import type { Admit } from '../model/extraction/admission.ts'
import { newEventId, newMemoryId } from '../model/ids.ts'
import { HOUR, type Instant } from '../model/time.ts'
import type { Tracer } from '../model/tracing.ts'
import { openStorage, type StoreLocation } from '../storage/open.ts'
import { Embedding } from './embedding/embedding.ts'
import { OLD_VERSION_NOTES } from './facts/old-versions.ts'
import type { Services } from './gate/call.ts'
import { Committer } from './gate/committer.ts'
import { Gate } from './gate/gate.ts'
import { Ledger } from './log/ledger.ts'
import { Recorder } from './log/recorder.ts'
import type { ModelSet } from './models/model.ts'
import { Space } from './models/space.ts'
import { catchUp } from './recovery/catch-up.ts'
import { REVISION_LIST } from './recovery/revisions.ts'
import type { Runtime } from './runtime/runtime.ts'
import type { Job } from './work/worker.ts'
import { Workers } from './work/workers.ts'
import { WRITER_CHECK } from './writers/writers.ts'

const CACHED_TENANTS = 1000
const CACHED_WORDINGS = { maxSize: 5000, maxAge: HOUR }
const CACHED_PROSE = { maxSize: 200, maxAge: HOUR }

export interface Started extends Services {
  gate: Gate
  close(): Promise<void>
}

interface Settings {
  migrate: boolean
  clock(): Instant
  hasOwnClock?: boolean
  models?: ModelSet | undefined
  checkoutAround?: CheckoutFinder
  background?: boolean
  admit?: Admit | undefined
  /** Hooks pass no tracer, to avoid loading OpenTelemetry. */
  tracer?: Tracer
  /** A caller with no models and no background work omits `redact` and `extraction`, to avoid loading their code. */
  redact?: Runtime['redact'] | undefined
  extraction?(runtime: Runtime, gate: Gate): Job
}

const NO_MODELS: ModelSet = { timeout: 0, budget: { tokens: 0 } }

function noRedaction(): never {
  throw new Error('A store that was started with models needs `redact`.')
}

/** Opens the storage, and puts the gate in front of it. */
export async function start(
  address: StoreLocation,
  { migrate, clock, models = NO_MODELS, checkoutAround, background = false, ...settings }: Settings,
): Promise<Started> {
  const storage = await openStorage(address, { migrate })
  const { log, places, isLogApart, contents, learning } = storage
  const { embedder, ...others } = models
  const space = embedder && new Space(embedder)
  const closing = new AbortController()
  // Every call that waits for a model adds a listener to this signal.
  setMaxListeners(0, closing.signal)
  const workers = new Workers({ background })
  const runtime: Runtime = {
    log,
    places,
    isLogApart,
    contents,
    learning,
    models: { space, ...others },
    redact: settings.redact ?? noRedaction,
    admit: settings.admit,
    prose: new QuickLRU(CACHED_PROSE),
    wordings: new QuickLRU(CACHED_WORDINGS),
    checkoutAround,
    lastPatterns: new QuickLRU({ maxSize: CACHED_TENANTS }),
    rulebooks: new QuickLRU({ maxSize: CACHED_TENANTS }),
    workers,
    scrubs: pLimit(1),
    closing: closing.signal,
    clock,
    hasOwnClock: settings.hasOwnClock ?? false,
    newMemoryId,
    newEventId,
  }
  const recorder = new Recorder(runtime)
  const ledger = new Ledger(runtime, recorder, (tenant) => catchUp({ runtime, recorder }, tenant))
  const hooks = [WRITER_CHECK, REVISION_LIST, OLD_VERSION_NOTES, workers]
  const committer = new Committer({ runtime, recorder, ledger }, hooks)
  const services = { runtime, recorder, ledger, committer }
  const gate = new Gate(services, settings.tracer)
  workers.employ({
    extraction: settings.extraction?.(runtime, gate),
    embedding: space && new Embedding(services, space),
  })
  const close = async (): Promise<void> => {
    try {
      closing.abort(new AsknownError('UNAVAILABLE', 'The store is closing.'))
      await Promise.all([workers.close(), gate.close()])
      await recorder.close()
    } finally {
      await storage.close()
      for (const model of [embedder, others.reranker, others.extractor, others.narrator])
        await model?.close?.()
    }
  }
  try {
    // Catch up now, or erased bytes would stay in a restored file until their tenant's next call.
    if (places.store.isLocal) await ledger.catchUpAll()
    await unlessFault(workers.resume())
  } catch (error) {
    await close()
    throw error
  }
  return { ...services, gate, close }
}
