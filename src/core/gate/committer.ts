import { setImmediate } from 'node:timers/promises'
import { AsknownError, codeOf } from '../../model/errors.ts'
import { together } from '../../model/together.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import { RolledBack } from '../../storage/sql/rolled-back.ts'
import type { Committed } from '../log/recorder.ts'
import { Queues } from '../runtime/queues.ts'
import { contentsOf } from '../runtime/runtime.ts'
import type { Call, Services } from './call.ts'
import type { CommitHook } from './commit-hook.ts'
import type { Mutation } from './mutation.ts'
import { Participant } from './participant.ts'
import type { CallOutcome } from './rounds.ts'
import { Rounds } from './rounds.ts'

/** The most calls in one commit. Keeps the lock time, and so other processes' waits, short. */
const MOST_CALLS = 128

interface Waiting {
  participant: Participant
  resolve(result: unknown): void
  reject(error: unknown): void
}

type Store = Pick<Services, 'runtime' | 'recorder' | 'ledger'>

/**
 * Group commit: applies each tenant's queued changes in arrival order, in one transaction. Each call gets its own
 * result or refusal once that transaction is on disk.
 */
export class Committer {
  readonly #store: Store
  readonly #hooks: readonly CommitHook[]
  readonly #queues = new Queues<Waiting>(async (tenant, waiting) => {
    // Yield so that concurrent writes can join. They reach the queue out of order, so restore the call order.
    await setImmediate()
    waiting.sort((a, b) => a.participant.call.number - b.participant.call.number)
    await this.#commit(tenant, waiting.splice(0, countSharing(waiting)))
  })

  constructor(store: Store, hooks: readonly CommitHook[]) {
    this.#store = store
    this.#hooks = hooks
  }

  submit<Result>(call: Call, mutation: Mutation<Result>): Promise<Result> {
    return new Promise<unknown>((resolve, reject) => {
      const participant = new Participant(call, mutation, this.#hooks)
      this.#queues.add(call.caller.tenant, { participant, resolve, reject })
    }) as Promise<Result>
  }

  async #commit(tenant: string, calls: readonly Waiting[]): Promise<void> {
    const participants = calls.map(({ participant }) => participant)
    const rounds = new Rounds(this.#store.runtime, tenant, participants)
    try {
      const committed = await this.#transact(tenant, participants, rounds)
      const answered = this.#answer(tenant, calls, rounds.answers, committed)
      // A refusal is logged after it is returned. Wait, or it could be logged after an erasure of its caller's name.
      if (rounds.refusals.length > 0) await answered
    } catch (error) {
      const { refusals } = rounds
      // After an outage the transaction may have committed, so no call is retried.
      const isOutage = codeOf(error) === 'UNAVAILABLE' && !(error instanceof RolledBack)
      if (refusals.length === calls.length)
        for (const [at, { reject }] of calls.entries()) reject(refusals[at])
      else if (calls.length === 1 || isOutage) for (const { reject } of calls) reject(error)
      // Retry each call alone: one call may be the cause, or the later calls may have lock time left.
      else for (const call of calls) await this.#commit(tenant, [call])
    }
  }

  async #transact(
    tenant: string,
    participants: readonly Participant[],
    rounds: Rounds,
  ): Promise<Committed> {
    const { runtime, ledger } = this.#store
    const { call, since: waitingSince } = participants[0] as Participant
    const searching = participants.filter(({ searches }) => searches)
    const search = async (): Promise<unknown> =>
      contentsOf(runtime).memory.glance(tenant, (queries) =>
        together(searching.map((participant) => participant.search(queries))),
      )
    const [store] = await together([
      ledger.currentStore(tenant, call.operation),
      searching.length > 0 && search(),
    ])
    const play = async (tables: Tables): Promise<Committed> => {
      const committed = await rounds.play(tables)
      for (const hook of this.#hooks) await hook.conclude?.(tables)
      return committed
    }
    return store.write(play, { needs: rounds.needs, waitingSince })
  }

  async #answer(
    tenant: string,
    calls: readonly Waiting[],
    answers: ReadonlyMap<Participant, CallOutcome>,
    committed: Committed,
  ): Promise<void> {
    try {
      for (const hook of this.#hooks) hook.committed?.(tenant, committed.state)
      await this.#store.recorder.forward(tenant, committed)
      for (const { participant, resolve, reject } of calls) {
        const answer = answers.get(participant)
        if (answer instanceof AsknownError) reject(answer)
        else resolve(answer?.result)
        // Yield, so that the callers' continuations do not delay the next commit's flights.
        if (calls.length > 1) await setImmediate()
      }
    } catch (error) {
      for (const { reject } of calls) reject(error)
    }
  }
}

/** How many calls at the front of the queue can share a transaction. */
function countSharing(waiting: readonly Waiting[]): number {
  const next = waiting.slice(0, MOST_CALLS)
  const alone = next.findIndex(({ participant }) => !participant.touches)
  return alone < 0 ? next.length : Math.max(alone, 1)
}
