import QuickLRU from 'quick-lru'
import { HttpError } from './problem.ts'

/** The size of the LRU cache of buckets. An evicted credential starts again with a full bucket. */
const TRACKED_CREDENTIALS = 50_000

/** A token bucket for each credential, in this process. */
export class RateLimit {
  readonly #buckets = new QuickLRU<string, { left: number; at: number }>({
    maxSize: TRACKED_CREDENTIALS,
  })
  readonly #rate: number
  readonly #burst: number

  constructor({ rate, burst }: { rate: number; burst: number }) {
    this.#rate = rate
    this.#burst = burst
  }

  /** Takes one request from the credential's allowance, or refuses it. */
  spend(credential: string): void {
    const now = performance.now() / 1000
    const { left = this.#burst, at = now } = this.#buckets.get(credential) ?? {}
    const available = Math.min(this.#burst, left + (now - at) * this.#rate)
    if (available < 1) {
      const limit = `This credential may make ${this.#rate} requests a second.`
      const message = `${limit} Wait a second, or send writes in batches.`
      throw new HttpError(429, 'UNAVAILABLE', message, { 'Retry-After': '1' })
    }
    this.#buckets.set(credential, { left: available - 1, at: now })
  }
}
