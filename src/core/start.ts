import QuickLRU from 'quick-lru'
import { newEventId, newMemoryId } from '../model/ids.ts'
import type { Instant } from '../model/time.ts'
import { type Address, openStorage } from '../storage/open.ts'
import { Recorder } from './audit/recorder.ts'
import type { Services } from './gate/call.ts'
import { Gate } from './gate/gate.ts'
import type { Runtime } from './gate/runtime.ts'
import { Ledger } from './govern/erasure/ledger.ts'

const CACHED_TENANTS = 1000

export interface Started extends Services {
  gate: Gate
  close(): Promise<void>
}

/** Opens the storage, and puts the gate in front of it. */
export async function start(
  address: Address,
  { migrate, clock }: { migrate: boolean; clock(): Instant },
): Promise<Started> {
  const storage = await openStorage(address, { migrate })
  const { log, places, isLogApart, contents } = storage
  const runtime: Runtime = {
    log,
    places,
    isLogApart,
    contents,
    lastPatterns: new QuickLRU({ maxSize: CACHED_TENANTS }),
    rulebooks: new QuickLRU({ maxSize: CACHED_TENANTS }),
    clock,
    newMemoryId,
    newEventId,
  }
  const recorder = new Recorder(runtime)
  const ledger = new Ledger(runtime, recorder)
  const services = { runtime, recorder, ledger }
  const gate = new Gate(services)
  const close = async (): Promise<void> => {
    try {
      await gate.close()
      await recorder.close()
    } finally {
      await storage.close()
    }
  }
  try {
    // Erased bytes should not lie in a restored file until their tenant is next used.
    if (places.store.isLocal) await ledger.catchUpAll()
  } catch (error) {
    await close()
    throw error
  }
  return { ...services, gate, close }
}
