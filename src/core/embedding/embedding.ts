import { idsOf } from '../../model/collections.ts'
import { type AsknownError, isFault } from '../../model/errors.ts'
import { passagesOf } from '../../model/index/passages.ts'
import type { Vector } from '../../model/index/vectors.ts'
import { languageOf } from '../../model/text/language.ts'
import type { StoredSpace } from '../../storage/memory/spaces.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Ledger } from '../log/ledger.ts'
import type { Recorder } from '../log/recorder.ts'
import { TIMEOUTS_MS, type TimeLimit } from '../models/answers.ts'
import { waitAskedBy } from '../models/failure.ts'
import type { Space } from '../models/space.ts'
import { isTimeUp } from '../models/timeout.ts'
import { rulebookOf } from '../runtime/rulebook.ts'
import { contentsOf, type Runtime } from '../runtime/runtime.ts'
import type { Job, WorkProgress } from '../work/worker.ts'
import { Pace } from './pace.ts'
import { openSpace } from './spaces.ts'

/**
 * After `doubted` failures on one memory, the model is probed with another text. After `passedOver`, the memory is
 * skipped.
 */
const FAILURES = { doubted: 3, passedOver: 4 }

/** The most memories in one step. */
const MEMORIES_A_STEP = 48

interface Task {
  id: string
  passages: string[]
}

/**
 * Embeds memories, oldest first. There is no queue, only a cursor: the `seq` of the last memory done. So a write costs
 * nothing extra, jobs coalesce, and no job stores text that an erasure could miss.
 */
export class Embedding implements Job {
  readonly #runtime: Runtime
  readonly #recorder: Recorder
  readonly #ledger: Ledger
  readonly #space: Space
  readonly #paces = new Map<string, Pace>()

  constructor(services: { runtime: Runtime; recorder: Recorder; ledger: Ledger }, space: Space) {
    this.#runtime = services.runtime
    this.#recorder = services.recorder
    this.#ledger = services.ledger
    this.#space = space
  }

  async prepare(signal: AbortSignal): Promise<void> {
    await this.#space.version({ milliseconds: TIMEOUTS_MS.first, signal })
  }

  tenants(): Promise<string[]> {
    return contentsOf(this.#runtime).memory.tenants()
  }

  progress(tenant: string, upTo = Infinity): Promise<WorkProgress> {
    return contentsOf(this.#runtime).memory.read(tenant, async ({ spaces, state }) => {
      const own = (await spaces.all()).filter(({ version }) => this.#space.mayOwn(version))
      const through = Math.max(0, ...own.map((space) => space.through))
      const last = Math.min(state.lastMemory, upTo)
      return { pending: Math.max(0, last - through), last }
    })
  }

  async step(tenant: string, signal: AbortSignal): Promise<undefined> {
    const first = { milliseconds: TIMEOUTS_MS.first, signal }
    const version = await this.#space.version(first)
    // Catch up first: erased memories in a restored backup must not reach a model.
    const store = await this.#ledger.currentStore(tenant)
    const pace = this.#paces.get(tenant) ?? new Pace()
    this.#paces.set(tenant, pace)
    const batch = await store.read(async (tables) => {
      const space = await tables.spaces.of(version)
      if (!space?.calibration) return undefined
      return { from: space.through, ...(await this.#tasksAfter(tenant, tables, space, pace)) }
    })
    if (!batch) {
      const calibration = await this.#space.calibration(first)
      if (this.#space.mayOwn(version))
        await store.write((tables) => openSpace(tables, version, calibration))
      return this.step(tenant, signal)
    }

    await this.#announce(tenant, batch.tasks)
    const timeLimit = { milliseconds: TIMEOUTS_MS.batch, signal }
    const embedded = await this.#embed(batch.tasks, pace, timeLimit)
    // The model behind the name may have changed during the step.
    if (!embedded || (await this.#space.version(timeLimit)) !== version) return
    const save = async ({ spaces, memories, vectors }: Tables): Promise<void> => {
      const space = await spaces.of(version)
      if (!space) return
      // Looked up again, so that what was erased meanwhile gets no vector.
      const live = await memories.filings('id', [...embedded.keys()])
      await vectors.insert(
        space.id,
        live.map((filed) => ({ ...filed, vectors: embedded.get(filed.id) ?? [] })),
      )
      if (space.through === batch.from) await spaces.update({ through: batch.through }, space.id)
    }
    await store.write(save, { durable: false })
  }

  async #tasksAfter(
    tenant: string,
    tables: Tables,
    space: StoredSpace,
    pace: Pace,
  ): Promise<{ tasks: Task[]; through: number }> {
    const seqs = await tables.vectors.lackingAfter(space.id, space.through, MEMORIES_A_STEP)
    const rulebook = await rulebookOf(this.#runtime, tenant, tables)
    const restrictions = rulebook.of('restriction')
    const tasks: Task[] = []
    let passages = 0
    for (const { memory } of await tables.memories.bySeqs(seqs)) {
      const staysHere =
        memory.private || restrictions.some((rule) => rulebook.applies(rule, memory))
      if (staysHere && !this.#space.embedder.local) continue
      const isUnread = this.#space.embedder.isEnglish && languageOf(memory.text) !== 'english'
      const task = { id: memory.id, passages: isUnread ? [] : passagesOf(memory) }
      tasks.push(task)
      passages += task.passages.length
      if (passages >= pace.passages) return { tasks, through: memory.seq }
    }
    return { tasks, through: seqs[MEMORIES_A_STEP - 1] ?? tables.state.lastMemory }
  }

  /** Logs the memories before they are sent to a remote model. */
  async #announce(tenant: string, tasks: readonly Task[]): Promise<void> {
    if (this.#space.embedder.local || tasks.length === 0) return
    const { newEventId, clock } = this.#runtime
    const by = { actor: 'asknown', role: 'owner', scope: {} } as const
    const detail = { memories: idsOf(tasks), how: 'sent' }
    await this.#recorder.append(tenant, [
      { id: newEventId(), at: clock(), action: 'embed', outcome: 'ok', ...by, detail },
    ])
  }

  /**
   * Returns the vectors by memory id. Undefined means retry in another step, which reloads the texts, so that none is
   * sent after its erasure. Empty means that the model works, but fails on this one memory.
   */
  async #embed(
    tasks: readonly Task[],
    pace: Pace,
    timeLimit: TimeLimit,
  ): Promise<Map<string, Vector[]> | undefined> {
    const texts = tasks.flatMap(({ passages }) => passages)
    try {
      const all = texts.length > 0 ? await this.#space.embed(texts, 'passage', timeLimit) : []
      if (texts.length >= pace.passages) pace.succeeded()
      return new Map(tasks.map(({ id, passages }) => [id, all.splice(0, passages.length)]))
    } catch (error) {
      const failures = pace.failed(idsOf(tasks))
      const blameModel = (cause: unknown): never => {
        pace.excuse()
        throw cause
      }
      const isSlow = isFault(error) && isTimeUp((error as AsknownError).cause)
      if (
        !isFault(error) ||
        isSlow ||
        waitAskedBy(error) !== undefined ||
        timeLimit.signal?.aborted
      )
        blameModel(error)
      if (failures >= FAILURES.doubted) await this.#space.probe(timeLimit).catch(blameModel)
      return failures >= FAILURES.passedOver ? new Map() : undefined
    }
  }
}
