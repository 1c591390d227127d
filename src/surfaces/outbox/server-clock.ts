import { readFileSync } from 'node:fs'
import { uptime } from 'node:os'
import type { Instant } from '../../model/time.ts'
import { newKey } from '../client/encode.ts'

/** When a write was made, by each clock that this machine has. */
export interface Stamp {
  /** By this machine's clock. */
  madeAt: Instant
  /** Milliseconds since the boot that `boot` identifies. Unaffected by changes to the clock. */
  uptime?: number | undefined
  boot?: string | undefined
  /** By the server's clock, if the server had been reached before. */
  serverTime?: Instant | undefined
}

/** Some systems report uptime in whole seconds, so a smaller difference is not evidence of a clock change. */
const TOLERANCE = 2000

const uptimeNow = (): number => uptime() * 1000

let boot: string | undefined

/** Only Linux has a boot id. Elsewhere, uptimes are compared only within one process. */
function bootId(): string {
  try {
    boot ??= readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()
  } catch {
    boot = newKey()
  }
  return boot
}

/** Dates writes by the server's clock, even if this machine's clock is changed while they are queued. */
export class ServerClock {
  #heard: { at: Instant; skew: number; wall: Instant; uptime: number } | undefined

  /** The server's time at the last contact. Every later write is made after that time. */
  get lastHeard(): Instant {
    return this.#heard?.at ?? 0
  }

  /** Records the server's time `at`, from a call that began at local time `asked`. */
  hear(at: Instant, asked: Instant): void {
    const wall = Date.now()
    // Assume no skew, unless the server's time is outside the call's local start and end.
    const skew = Math.min(Math.max(0, at - wall), at - asked)
    this.#heard = { at, skew, wall, uptime: uptimeNow() }
  }

  stamp(): Stamp {
    const now = { madeAt: Date.now(), uptime: uptimeNow(), boot: bootId() }
    if (!this.#heard) return now
    const { skew, wall, uptime } = this.#heard
    const setBack = now.uptime - uptime - (now.madeAt - wall)
    return { ...now, serverTime: now.madeAt + skew + (setBack > TOLERANCE ? setBack : 0) }
  }

  /** When a write was made, in server time, using the latest skew. */
  dateOf({ madeAt, uptime, boot, serverTime }: Stamp): Instant {
    const skew = this.#heard?.skew ?? 0
    const byClock = madeAt + skew
    if (uptime === undefined || boot !== bootId()) return serverTime ?? byClock
    // Uptime stops while a virtual machine is paused, so this estimate may be late but never early.
    const latest = Date.now() + skew - (uptimeNow() - uptime)
    const wasReset = Math.abs(latest - byClock) > TOLERANCE
    return wasReset ? Math.min(latest, serverTime ?? byClock) : byClock
  }
}
