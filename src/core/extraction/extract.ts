import * as z from 'zod'
import { AsknownError } from '../../model/errors.ts'
import type { KnownKey } from '../../model/extraction/extractor.ts'
import type { Instant } from '../../model/time.ts'
import type { Extraction } from '../../storage/memory/extractions.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { ModelFailure, RateLimited } from '../models/failure.ts'
import { type Judgement, judgeTurns } from './judging.ts'
import { publish } from './publish.ts'
import { BUILT_IN, revisitEndings, termsOf } from './queue.ts'
import { type Reading, readByModel, readPlainly } from './reading.ts'
import { keysFor, loadSources, outlookOf, type Source } from './sources.ts'

/** A turn is given up after this many rounds in which the provider failed. */
const MOST_ROUNDS = 5

const input = z.strictObject({
  ids: z.array(z.string()),
  /** Use the built-in extractor, even if a model is configured. */
  isPlain: z.boolean(),
  signal: z.instanceof(AbortSignal),
})

/**
 * Extracts from some waiting turns, and saves the findings in one commit. The model is called before that, outside any
 * transaction. This operation is internal, and on no handle.
 */
export const extract = operation({
  name: 'extract',
  summary: 'Find the claims in some turns',
  permission: 'write',
  input,
  output: z.literal('later').optional(),
  async run({ ids, isPlain, signal }, call) {
    const { extractor } = call.runtime.models
    const readings =
      extractor && !isPlain
        ? await readByModel(call, extractor, ids, signal)
        : new Map<string, Reading>()
    if ([...readings.values()].includes('later')) return 'later'
    const judgements = await judgeTurns(call, ids, signal)

    const replies = [...judgements.values()].flatMap(({ reply }) => reply ?? [])
    await call.commit(async (tables, now) => {
      // Looked up again, so that nothing is derived from what was erased or retracted meanwhile.
      const sources = await loadSources(call, tables, [...ids, ...replies])
      const waiting = (await tables.extractions.of(ids)).filter(({ state }) => state === 'waiting')
      const reader = new Reader(call, tables, now, { isAlone: ids.length === 1 })
      const ended: Extraction[] = []
      for (const extraction of waiting.sort((a, b) => a.commit - b.commit)) {
        const { memory: id } = extraction
        const judgement = judgements.get(id)
        const reply = sources.get(judgement?.reply ?? '')?.memory.id
        ended.push(
          await reader.end(extraction, sources.get(id), readings.get(id), {
            passages: [],
            ...judgement,
            reply,
          }),
        )
      }
      await tables.extractions.save(ended)
      for (const { shelf, memory } of reader.telling) await revisitEndings(tables, shelf, memory)
    })

    for (const reading of readings.values()) {
      if (reading instanceof ModelFailure && reading.code === 'UNAVAILABLE') {
        const message = `The extractor ${extractor?.name} failed: ${reading.message}`
        throw new AsknownError('UNAVAILABLE', `${message} The turns are kept.`, { cause: reading })
      }
    }
    return undefined
  },
})

/** Finishes extractions inside one commit. The built-in extractor runs here, so it sees the earlier turns' claims. */
class Reader {
  /** The turns from which a quote was saved. */
  readonly telling: Source[] = []
  readonly #call: Call
  readonly #tables: Tables
  readonly #now: Instant
  readonly #isAlone: boolean
  readonly #keys = new Map<string, KnownKey[]>()

  constructor(call: Call, tables: Tables, now: Instant, { isAlone }: { isAlone: boolean }) {
    this.#isAlone = isAlone
    this.#call = call
    this.#tables = tables
    this.#now = now
  }

  async end(
    waiting: Extraction,
    source: Source | undefined,
    byModel: Reading | undefined,
    judgement: Judgement,
  ): Promise<Extraction> {
    const extractor = byModel ? termsOf(this.#call.runtime).extractor : BUILT_IN
    const extraction = { ...waiting, extractor, leasedUntil: 0 }
    if (!source || typeof byModel === 'string') return { ...extraction, state: 'skipped' }
    if (byModel instanceof ModelFailure) {
      // The user's statements about themselves need no model, so save them now.
      await publish(this.#call, this.#tables, { source, extraction, judgement }, this.#now)
      return { ...extraction, ...this.#after(byModel, waiting.failures), fault: byModel.message }
    }
    const { findings, dropped } =
      byModel ?? (await readPlainly(source, await this.#keysFor(source)))
    const found = { source, extraction, findings, judgement }
    const { saved, refused, hasLooseEnd } = await publish(
      this.#call,
      this.#tables,
      found,
      this.#now,
    )
    if (saved > 0) {
      this.#keys.clear()
      this.telling.push(source)
    }
    const looseOn = hasLooseEnd ? source.shelf : null
    const { fault = null } = judgement
    return {
      ...extraction,
      state: fault ? 'failed' : 'done',
      fault,
      dropped: dropped + refused,
      looseOn,
    }
  }

  /**
   * A rate limit does not count as a turn's failure, and a provider's fault gets `MOST_ROUNDS` tries. After an unusable
   * answer, turns that were read together are each retried alone, and a turn that was read alone is given up.
   */
  #after(failure: ModelFailure, before: number): Pick<Extraction, 'failures' | 'state'> {
    if (failure instanceof RateLimited) return { failures: before, state: 'waiting' }
    const failures = before + 1
    const isOver = failure.code === 'UNAVAILABLE' ? failures >= MOST_ROUNDS : this.#isAlone
    return { failures, state: isOver ? 'failed' : 'waiting' }
  }

  async #keysFor(source: Source): Promise<KnownKey[]> {
    const keys =
      this.#keys.get(outlookOf(source)) ??
      (await keysFor(this.#call, this.#tables, source, this.#now))
    this.#keys.set(outlookOf(source), keys)
    return keys
  }
}
