import { getHeapStatistics } from 'node:v8'
import { AsknownError } from '../../model/errors.ts'
import { HttpError } from './problem.ts'

const MB = 2 ** 20

/** A request that needs less than this is never refused because of other tenants' use. */
const SMALL = MB

/** Shares of the heap limit. The rest is for code, caches and garbage. */
const SHARES = { all: 0.6, tenant: 0.45 }

/** One request's reservation in the heap budget. */
export interface Taken {
  /** Reserves more bytes, or throws if they do not fit. */
  add(bytes: number): void
  release(): void
}

/**
 * Limits the heap use of requests in flight, per tenant and in total. A request that would not fit is
 * refused before it is parsed.
 */
export class HeapBudget {
  readonly #heap = getHeapStatistics().heap_size_limit
  readonly #byTenant = new Map<string, number>()
  #inAll = 0

  takenBy(tenant: string): Taken {
    let own = 0
    const change = (bytes: number): void => {
      const held = (this.#byTenant.get(tenant) ?? 0) + bytes
      if (held > 0) this.#byTenant.set(tenant, held)
      else this.#byTenant.delete(tenant)
      this.#inAll += bytes
      own += bytes
    }
    return {
      add: (bytes) => {
        this.#expectRoom(tenant, own, bytes)
        change(bytes)
      },
      release: () => change(-own),
    }
  }

  #expectRoom(tenant: string, own: number, more: number): void {
    const most = SHARES.tenant * this.#heap
    if (own + more > most) {
      const cause = `The request would take more than the ${Math.floor(most / MB)} MB of memory that this server has for one.`
      throw new AsknownError('TOO_LARGE', `${cause} Send less at a time.`)
    }
    const isShareTaken = (this.#byTenant.get(tenant) ?? 0) + more > most
    const isFull = own + more > SMALL && this.#inAll + more > SHARES.all * this.#heap
    if (!isShareTaken && !isFull) return
    const message =
      'Other requests have taken the memory that this one needs. Try again in a second.'
    throw new HttpError(429, 'UNAVAILABLE', message, { 'Retry-After': '1' })
  }
}
