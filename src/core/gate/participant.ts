import { storedBy } from '../../model/audit/event.ts'
import { together } from '../../model/together.ts'
import { Changes } from '../../storage/memory/changes.ts'
import type { Queries, Tables } from '../../storage/memory/tables.ts'
import type { Call } from './call.ts'
import type { CommitHook } from './commit-hook.ts'
import { Arrival } from './delivery.ts'
import type { EventNotes } from './event-notes.ts'
import type { CommitSoFar, Mutation, Resolution } from './mutation.ts'
/** A call's steps under the lock. Each step returns the next, and throws to refuse the call. */
export type Load = (tables: Tables) => Promise<Decide>
export type Decide = (soFar: CommitSoFar) => Promise<Resolution<unknown>>

/** One call in a shared commit. Runs the mutation's steps, together with the idempotency check and the commit hooks. */
export class Participant {
  readonly call: Call
  readonly touches: readonly string[] | undefined
  readonly since = performance.now()
  readonly #mutation: Mutation<unknown>
  readonly #hooks: readonly CommitHook[]
  readonly #arrival: Arrival
  /** The call's event details from before the commit, which a retry starts from. */
  readonly #notes: EventNotes

  constructor(call: Call, mutation: Mutation<unknown>, hooks: readonly CommitHook[]) {
    this.call = call
    this.#mutation = mutation
    this.#hooks = hooks
    this.#arrival = new Arrival(call)
    this.#notes = call.notes
    this.touches = mutation.touches?.concat(this.#arrival.name ?? [])
  }

  get searches(): boolean {
    return this.#mutation.search !== undefined
  }

  async search(queries: Queries): Promise<void> {
    await this.#mutation.search?.(queries)
  }

  async needs(queries: Queries): Promise<Load> {
    const [traces, found, ...checks] = await together([
      this.#arrival.needs(queries),
      this.#mutation.needs?.(queries),
      ...this.#hooks.map((hook) => hook.admit?.(this.call, queries)),
    ])
    return async (tables) => {
      this.call.notes = this.#notes
      const reply = await this.#arrival.earlierReply(tables, traces)
      if (reply) return async () => ({ changes: new Changes(), conclude: async () => reply.result })
      for (const check of checks) await check?.(tables)
      const loaded = await this.#mutation.load(tables, found)
      return async (soFar) => {
        const { conclude, ...decided } = await this.#mutation.decide(loaded, soFar)
        return { ...decided, conclude: async () => this.#finish(tables, await conclude(tables)) }
      }
    }
  }

  async #finish(tables: Tables, result: unknown): Promise<unknown> {
    const { call } = this
    this.#arrival.keep(tables, result)
    const stored = new Set(call.notes.details.flatMap((detail) => storedBy(detail)))
    for (const { describe } of this.#hooks)
      if (describe) call.notes = call.notes.with(await describe(tables, stored), {}, 0)
    return result
  }
}
