import { readFileSync } from 'node:fs'
import { uptime } from 'node:os'
import type { Instant } from '../../model/time.ts'
import { newKey } from '../client/encode.ts'

/** When a write was made, by each clock that this machine has. */
export interface Stamp {
  /** By this machine's clock. */
  madeAt: Instant
  /** In milliseconds since the start that `boot` names. Setting the clock does not move it. */
  uptime?: number | undefined
  boot?: string | undefined
  /** By the server's clock, if the server had been heard. */
  serverTime?: Instant | undefined
}

/** Some systems give their uptime in whole seconds, so a smaller difference shows no reset. */
const TOLERANCE = 2000

const uptimeNow = (): number => uptime() * 1000

let boot: string | undefined

/** Only Linux names its boots. Elsewhere, uptimes are compared within one process. */
function bootId(): string {
  try {
    boot ??= readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()
  } catch {
    boot = newKey()
  }
  return boot
}

/** Dates writes by the server's clock, also if this machine's is reset while they wait. */
export class ServerClock {
  #heard: { at: Instant; skew: number; wall: Instant; uptime: number } | undefined

  /** The server's time when it was last heard. Any write from now on is made after that. */
  get lastHeard(): Instant {
    return this.#heard?.at ?? 0
  }

  /** Takes the server's time from a call that began at `asked`, by this machine's clock. */
  hear(at: Instant, asked: Instant): void {
    const wall = Date.now()
    // The clocks are taken to agree, unless the server's time lies outside the time of the call.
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

  /** When a write was made, by the server's clock as it has just been heard. */
  dateOf({ madeAt, uptime, boot, serverTime }: Stamp): Instant {
    const skew = this.#heard?.skew ?? 0
    const byClock = madeAt + skew
    if (uptime === undefined || boot !== bootId()) return serverTime ?? byClock
    // The uptime stands still while a virtual machine is paused, so this may be late but never early.
    const latest = Date.now() + skew - (uptimeNow() - uptime)
    const wasReset = Math.abs(latest - byClock) > TOLERANCE
    return wasReset ? Math.min(latest, serverTime ?? byClock) : byClock
  }
}
