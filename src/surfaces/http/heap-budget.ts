import { getHeapStatistics } from 'node:v8'
import { AsknownError } from '../../model/errors.ts'
import { HttpError } from './problem.ts'

const MB = 2 ** 20

/** A request that takes less is never turned away for what other tenants have taken. */
const SMALL = MB

/** Of the heap. The rest is for the code, the caches and garbage. */
const SHARES = { all: 0.6, tenant: 0.45 }

/** What one request has taken of the room. */
export interface Taken {
  /** Takes more, or throws the refusal. */
  add(bytes: number): void
  release(): void
}

/** The memory that requests may take while they are answered. One that would not fit is refused before it does. */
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
