import pLimit, { type LimitFunction } from 'p-limit'

/** A concurrency limit per tenant. Excess calls queue in order, without delaying other tenants. */
export class Shares {
  readonly #most: number
  readonly #limits = new Map<string, { limit: LimitFunction; users: number }>()

  constructor(most: number) {
    this.#most = most
  }

  async run<T>(tenant: string, work: () => Promise<T>): Promise<T> {
    const share = this.#limits.get(tenant) ?? { limit: pLimit(this.#most), users: 0 }
    this.#limits.set(tenant, share)
    share.users++
    try {
      return await share.limit(work)
    } finally {
      if (--share.users === 0) this.#limits.delete(tenant)
    }
  }
}
