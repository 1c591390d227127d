/** A step ends with the memory that brings it to this many passages. A killed process loses one step's work. */
const MOST_PASSAGES = 48
const GROWTH = 4

/**
 * The adaptive batch size of a tenant's next step. Steps start small and grow while they succeed, so that a short
 * deadline still makes progress. They shrink on failure, which isolates a text that the model fails on.
 */
export class Pace {
  #passages = 1
  #failing = { id: '', times: 0 }

  get passages(): number {
    return this.#passages
  }

  succeeded(): void {
    this.#passages = Math.min(this.#passages * GROWTH, MOST_PASSAGES)
  }

  /** Shrinks the batch. Returns how many times in a row a step with only this memory has failed. */
  failed([id = '', other]: readonly string[]): number {
    this.#passages = Math.ceil(this.#passages / GROWTH)
    if (other !== undefined) return 0
    this.#failing = { id, times: id === this.#failing.id ? this.#failing.times + 1 : 1 }
    return this.#failing.times
  }

  /** Resets the failure count, since the model and not a memory was at fault. */
  excuse(): void {
    this.#failing.times = 0
  }
}
