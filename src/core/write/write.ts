import { isDeepStrictEqual } from 'node:util'
import { AsknownError, orRefusal, withoutRefusals } from '../../model/errors.ts'
import { indexerFor } from '../../model/index/entry.ts'
import type { Draft } from '../../model/memory/memory-input.ts'
import { mapPaced } from '../../model/pace.ts'
import type { SecretPattern } from '../../model/secrets/pattern.ts'
import { Analyser } from '../../model/text/analysis.ts'
import type { Queries, Tables } from '../../storage/memory/tables.ts'
import { anchoringsOf } from '../anchors/anchoring.ts'
import type { Call } from '../gate/call.ts'
import type { CommitSoFar, Mutation, Resolution } from '../gate/mutation.ts'
import { perform } from '../gate/mutation.ts'
import { writerOf } from '../writers/writers.ts'
import type { BatchReads, LoadedBatch } from './batch.ts'
import { Batch } from './batch.ts'
import { concludeBatch } from './conclude.ts'
import type { Circumstances, Decided } from './decide.ts'
import { decideBatch } from './decide.ts'
import type { Correction } from './prepare.ts'
import { preparer } from './prepare.ts'
import type { WriteResult } from './results.ts'
/** Maps each input's outcome to a result. If `refused` throws, nothing is written. */
export interface Answers<T> {
  accepted(result: WriteResult, isRetry: boolean): T
  refused(refusal: AsknownError, position: number): T
}

export interface Writing<T> extends Mutation<T[], BatchReads, LoadedBatch> {
  needs(queries: Queries): Promise<BatchReads>
  decide(loaded: LoadedBatch, soFar: CommitSoFar): Promise<Resolution<T[]> & Pick<Decided, 'plan'>>
}

/** The mutation behind every write. The drafts are prepared here, before any lock is taken. */
export async function writing<T>(
  call: Call,
  drafts: readonly (Draft | AsknownError)[],
  answers: Answers<T>,
  correction?: Correction,
): Promise<Writing<T>> {
  const { lastPatterns } = call.runtime
  const { tenant } = call.caller
  const batchFor = await batcher(call, drafts, correction)
  // Reading the secret patterns first would cost a round trip, so assume those of the last write.
  const assumed = await batchFor(lastPatterns.get(tenant) ?? [])
  return {
    touches: assumed.touches,
    search: (queries) => assumed.search(queries),
    needs: (queries) => assumed.needs(queries),

    async load(tables, found) {
      const { secretPatterns } = tables.state
      if (isDeepStrictEqual(secretPatterns, assumed.patterns)) return assumed.load(tables, found)
      lastPatterns.set(tenant, secretPatterns)
      const batch = await batchFor(secretPatterns)
      await batch.search(tables)
      return batch.load(tables, await batch.needs(tables))
    },

    async decide(loaded, soFar) {
      const decided = await decideBatch(loaded, circumstancesOf(call), soFar)
      const { plan, changes, blamed, clashes = [] } = decided
      const refusals = plan.map((step, position) =>
        step instanceof AsknownError ? answers.refused(step, position) : undefined,
      )
      const conclude = async (tables: Tables): Promise<T[]> => {
        const { keyUses } = loaded.precedents
        const results = await concludeBatch(call, tables, decided, { keyUses, correction })
        return plan.map((step, position) =>
          step instanceof AsknownError
            ? (refusals[position] as T)
            : answers.accepted(results.get(step) as WriteResult, step.outcome === 'retry'),
        )
      }
      const endsRound =
        // The writer may be blocked from now on.
        blamed !== undefined ||
        // The older memory's standing is read afterwards, and must not depend on a later call.
        clashes.some(({ hasClaims }) => hasClaims) ||
        // The texts were redacted with other patterns, so their digests differ from those in `touches`.
        loaded.batch !== assumed
      return { plan, changes, conclude, endsRound }
    },
  }
}

/** Writes inside a transaction that is already open. */
export async function writeIn<T>(
  call: Call,
  tables: Tables,
  drafts: readonly Draft[],
  answers: Answers<T>,
): Promise<T[]> {
  return perform(await writing(call, drafts, answers), tables)
}

async function batcher(
  call: Call,
  drafts: readonly (Draft | AsknownError)[],
  correction: Correction | undefined,
): Promise<(patterns: readonly SecretPattern[]) => Promise<Batch>> {
  const valid = withoutRefusals(drafts)
  const texts = valid.map(({ text }) => text)
  const analyser = new Analyser()
  const index = await indexerFor(texts, {
    now: call.runtime.clock(),
    zone: call.caller.zone,
    analyser,
  })
  const anchorings = correction?.move
    ? undefined
    : await anchoringsOf(call, valid, correction?.scope ?? call.caller.scope)
  return async (patterns) => {
    const prepare = preparer(call, index, patterns, correction)
    const steps = await mapPaced(drafts, (draft) => {
      if (draft instanceof AsknownError) return draft
      const anchoring = anchorings?.get(draft)
      return anchoring instanceof AsknownError
        ? anchoring
        : orRefusal(() => prepare(draft, anchoring))
    })
    return new Batch(call, steps, { patterns, analyser })
  }
}

function circumstancesOf(call: Call): Circumstances {
  const { access, now, present, delivery, runtime } = call
  const { clock } = present
  const saidAt = Math.min(delivery.madeAt ?? clock, clock)
  return { access, now, clock, saidAt, writer: writerOf(call), newId: runtime.newMemoryId }
}

export const ALL_OR_NOTHING = {
  accepted: (result: WriteResult): WriteResult => result,
  refused: (refusal: AsknownError): never => {
    throw refusal
  },
}
