import { AsknownError, isRefusal } from '../../model/errors.ts'
import { together } from '../../model/together.ts'
import { Changes } from '../../storage/memory/changes.ts'
import type { Queries, Tables } from '../../storage/memory/tables.ts'
import { commitNumber } from '../../storage/memory/tenants.ts'
import type { Committed } from '../log/recorder.ts'
import { rulebookOf } from '../runtime/rulebook.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { stamp } from '../runtime/tenant-clock.ts'
import type { Resolution } from './mutation.ts'
import type { Load, Participant } from './participant.ts'
/** The outcome of a commit for one call: its result, or its refusal. */
export type CallOutcome = { result: unknown } | AsknownError

/**
 * Runs the calls of one transaction, in order. Consecutive calls with no `touches` key in common form a round: they
 * read in the same flights, are decided one after another, and are applied together.
 */
export class Rounds {
  readonly answers = new Map<Participant, CallOutcome>()
  readonly #runtime: Runtime
  readonly #tenant: string
  readonly #participants: readonly Participant[]
  #loads: (readonly [Participant, Load])[] = []

  constructor(runtime: Runtime, tenant: string, participants: readonly Participant[]) {
    this.#runtime = runtime
    this.#tenant = tenant
    this.#participants = participants
  }

  /** The refusals so far, in call order. */
  get refusals(): AsknownError[] {
    return this.#participants
      .map((one) => this.answers.get(one))
      .filter((answer) => answer instanceof AsknownError)
  }

  /** Starts the reads of the next round. */
  readonly needs = async (queries: Queries): Promise<void> => {
    const round = untilOverlap(this.#participants.slice(this.answers.size))
    this.#loads = await together(round.map(async (one) => [one, await one.needs(queries)] as const))
  }

  /** Runs every round. `needs` must have run for the first. Throws if all the calls are refused. */
  async play(tables: Tables): Promise<Committed> {
    const { state } = tables
    const first = commitNumber(state)
    await this.#playRound(tables)
    while (this.answers.size < this.#participants.length) {
      await this.needs(tables)
      await this.#playRound(tables)
    }
    const accepted = this.#participants.filter(
      (one) => !(this.answers.get(one) instanceof AsknownError),
    )
    if (accepted.length === 0) throw this.refusals[0]
    const queued = accepted
      .flatMap(({ call }) => call.events('ok'))
      .map((event) => ({ seq: ++state.lastEvent, event }))
    tables.outbox.insert(queued)
    return { queued, first, state }
  }

  async #playRound(tables: Tables): Promise<void> {
    const rulebook = await rulebookOf(this.#runtime, this.#tenant, tables)
    const loaded = await together(
      this.#loads.map(async ([participant, load]) => {
        participant.call.enter(stamp(tables, this.#runtime.clock()), rulebook)
        return [participant, await load(tables).catch(keepRefusal)] as const
      }),
    )

    const changes = new Changes()
    const resolutions = new Map<Participant, Resolution<unknown>>()
    for (const [participant, decide] of loaded) {
      const soFar = { state: { ...tables.state }, earlier: changes }
      const resolution =
        decide instanceof AsknownError ? decide : await decide(soFar).catch(keepRefusal)
      if (resolution instanceof AsknownError) {
        this.answers.set(participant, resolution)
        continue
      }
      Object.assign(tables.state, soFar.state)
      changes.include(resolution.changes)
      resolutions.set(participant, resolution)
      if (resolution.endsRound) break
    }

    await changes.applyTo(tables)
    await together(
      [...resolutions].map(async ([participant, { conclude }]) =>
        this.answers.set(participant, { result: await conclude(tables) }),
      ),
    )
  }
}

/** The longest run of calls, from the first, in which no two share a `touches` key. */
function untilOverlap(participants: readonly Participant[]): Participant[] {
  const taken = new Set<string>()
  const end = participants.findIndex(({ touches = [] }) => {
    if (touches.some((key) => taken.has(key))) return true
    for (const key of touches) taken.add(key)
    return false
  })
  return participants.slice(0, end < 0 ? undefined : end)
}

function keepRefusal(error: unknown): AsknownError {
  if (isRefusal(error)) return error
  throw error
}
