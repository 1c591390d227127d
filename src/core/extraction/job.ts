import { setImmediate, setTimeout as sleep } from 'node:timers/promises'
import { idsOf, keyBy } from '../../model/collections.ts'
import { unlessFault } from '../../model/errors.ts'
import { callerOf } from '../../model/identity.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Memory } from '../../model/memory/memory.ts'
import type { Backlog, Extraction } from '../../storage/memory/extractions.ts'
import type { StoredMemory } from '../../storage/memory/memory-row.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import { Meter } from '../budget/metered.ts'
import type { Gate } from '../gate/gate.ts'
import { contentsOf, type Runtime } from '../runtime/runtime.ts'
import type { Job, WorkProgress } from '../work/worker.ts'
import { extract } from './extract.ts'
import { BUILT_IN } from './queue.ts'

/** How many turns the built-in extractor reads in one commit. */
const TURNS_A_STEP = 50

/**
 * In milliseconds. A process keeps renewing its lease on the turns that its model is reading, so that no other process
 * pays to read them too, and a killed process does not block the others for long.
 */
const LEASE = { length: 9000, renewal: 3000, poll: 200 }

const ALL = Number.MAX_SAFE_INTEGER

/** The background job that extracts from captured turns. */
export class ExtractionJob implements Job {
  readonly #runtime: Runtime
  readonly #gate: Gate

  constructor(runtime: Runtime, gate: Gate) {
    this.#runtime = runtime
    this.#gate = gate
  }

  tenants(): Promise<string[]> {
    return contentsOf(this.#runtime).memory.tenants({ awaitingExtraction: true })
  }

  progress(tenant: string, upTo = ALL): Promise<WorkProgress> {
    return contentsOf(this.#runtime).memory.read(tenant, async ({ extractions, state }) => ({
      pending: await extractions.countWaiting(this.#backlog(upTo)),
      last: state.lastEvent,
    }))
  }

  async step(tenant: string, signal: AbortSignal): Promise<'later' | undefined> {
    const { extractor } = this.#runtime.models
    // On SQLite a step never yields, so let timers and other calls run.
    await setImmediate()
    const task = await this.#write(tenant, (tables) => this.#take(tenant, tables))
    if (task === 'later') return task
    const { ids, isPlain } = task
    if (ids.length === 0) return sleep(LEASE.poll, undefined, { signal })

    const actor = `extractor:${isPlain ? BUILT_IN : extractor?.name}`
    // A tenant-wide caller, so that an event logged after a user's erasure cannot put the user's name back in the log.
    const caller = callerOf({ actor, role: 'owner', purpose: 'extraction', scope: { tenant } })
    const renew = (): unknown => unlessFault(this.#write(tenant, (tables) => lease(tables, ids)))
    const renewals = isPlain ? undefined : setInterval(renew, LEASE.renewal)
    try {
      return (await this.#gate.pass(extract, caller, { ids, isPlain, signal })) as
        | 'later'
        | undefined
    } finally {
      clearInterval(renewals)
      await this.#write(tenant, async (tables) => {
        if (!isPlain) await lease(tables, ids, 0)
        const waiting = await tables.extractions.next({ extractor: undefined, upTo: ALL }, ALL, 1)
        tables.state.awaitsExtraction = waiting.length > 0
      })
    }
  }

  /** Picks the next turns. Private turns go to the built-in extractor, unless the model is local. */
  async #take(
    tenant: string,
    tables: Tables,
  ): Promise<{ ids: string[]; isPlain: boolean } | 'later'> {
    const { extractor } = this.#runtime.models
    const next = await tables.extractions.next(
      this.#backlog(ALL),
      Date.now(),
      extractor?.turnsACall ?? TURNS_A_STEP,
    )
    if (!extractor) return { ids: next.map(({ memory }) => memory), isPlain: true }
    const turns = await ofOneCall(tables, next)
    const ids = idsOf(turns)
    if (!turns[0] || (turns[0].private && !extractor.local)) return { ids, isPlain: true }
    if ((await new Meter(this.#runtime, tenant).reading(tables)).isUsedUp) return 'later'
    await lease(tables, ids)
    return { ids, isPlain: false }
  }

  /** A process with no extractor model skips the turns that were captured for a model. */
  #backlog(upTo: number): Backlog {
    return { extractor: this.#runtime.models.extractor ? undefined : BUILT_IN, upTo }
  }

  #write<T>(tenant: string, work: (tables: Tables) => Promise<T>): Promise<T> {
    return contentsOf(this.#runtime).memory.write(tenant, work, { durable: false })
  }
}

/**
 * The first waiting turn, plus as many more of its thread as fit in one model call. A turn that has failed is retried
 * alone, so that it cannot make other turns fail.
 */
async function ofOneCall({ memories }: Tables, waiting: readonly Extraction[]): Promise<Memory[]> {
  const wanted = waiting
    .filter(({ failures }, at) => at === 0 || (failures === 0 && waiting[0]?.failures === 0))
    .map(({ memory }) => memory)
  const byId = keyBy(await memories.byIds(wanted), ({ memory }) => memory.id)
  const stored = wanted.flatMap((id) => byId.get(id) ?? [])
  const placeOf = ({ memory, filing }: StoredMemory): string =>
    [filing.shelf, filing.writtenFrom, memory.thread].join()
  let room: number = LIMITS.extractedCharacters
  return stored
    .filter((one) => placeOf(one) === placeOf(stored[0] ?? one))
    .map(({ memory }) => memory)
    .filter(({ text }, at) => {
      room -= text.length
      return at === 0 || room >= 0
    })
}

async function lease(
  { extractions }: Tables,
  ids: readonly string[],
  leasedUntil = Date.now() + LEASE.length,
): Promise<void> {
  await extractions.save((await extractions.of(ids)).map((one) => ({ ...one, leasedUntil })))
}
