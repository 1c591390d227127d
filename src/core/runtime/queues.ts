/**
 * A batching queue for each tenant. `serve` runs once at a time, and takes as many items from the front as it can
 * handle together, so batches grow with the tenant's load.
 */
export class Queues<Item> {
  readonly #waiting = new Map<string, Item[]>()
  readonly #serve: (tenant: string, waiting: Item[]) => Promise<void>

  /** `serve` must settle each item that it takes, and must never throw. */
  constructor(serve: (tenant: string, waiting: Item[]) => Promise<void>) {
    this.#serve = serve
  }

  add(tenant: string, item: Item): void {
    const waiting = this.#waiting.get(tenant)
    if (waiting) waiting.push(item)
    else void this.#run(tenant, [item])
  }

  async #run(tenant: string, waiting: Item[]): Promise<void> {
    this.#waiting.set(tenant, waiting)
    while (waiting.length > 0) await this.#serve(tenant, waiting)
    this.#waiting.delete(tenant)
  }
}
