import { unique } from '../../model/collections.ts'
import type { CheckResult } from '../../storage/sql/database.ts'
import { Meter } from '../budget/metered.ts'
import type { Call } from '../gate/call.ts'
import { rerank, TIMEOUTS_MS } from '../models/answers.ts'
import { ModelFailure } from '../models/failure.ts'
import type { LanguageModel, Reranker } from '../models/model.ts'
import type { Space } from '../models/space.ts'
import { learningOf } from '../runtime/runtime.ts'

type Examine = () => Promise<CheckResult>

const TRIAL = { milliseconds: TIMEOUTS_MS.batch }

/** The doctor's checks of the learning store and the optional models, by name. */
export function checksOfAids(call: Call): Record<string, Examine> {
  const { space, reranker, narrator, timeout } = call.runtime.models
  return {
    learning: () => checkLearning(call),
    ...(space && { vectors: () => checkVectors(call, space) }),
    ...(reranker && { reranker: () => checkReranker(reranker, timeout) }),
    ...(narrator && { narrator: () => checkNarrator(call, narrator) }),
  }
}

async function checkLearning({ runtime }: Call): Promise<CheckResult> {
  const faults = (await learningOf(runtime).findings()).filter(({ ok }) => !ok)
  const detail = unique(faults.map((fault) => fault.detail)).join(' ')
  return {
    ok: faults.length === 0,
    detail: detail || 'The database finds no fault in the learning store.',
  }
}

async function checkVectors(call: Call, space: Space): Promise<CheckResult> {
  const { name, local } = space.embedder
  // The first call may load the model. The second must meet a recall's timeout.
  const version = await space.probe(TRIAL)
  await space.embed(['a check'], 'query', { milliseconds: call.runtime.models.timeout })
  return call.read(async ({ shelves, memories, vectors, spaces }) => {
    const within = await shelves.within(call.caller.scope)
    const ids = within.filter((shelf) => local || !shelf.private).map(({ id }) => id)
    const total = await memories.count(ids)
    const own = await spaces.of(version)
    const lacking = own ? await vectors.countLacking(own.id, ids) : total
    const missed = own ? await vectors.countLacking(own.id, ids, own.through) : 0
    const mayBeHeldBack = !local && call.access.rulebook.of('restriction').length > 0
    const counts = `Embedded by ${name}: ${total - lacking} of ${total}; waiting: ${lacking - missed}`
    return {
      ok: missed === 0 || mayBeHeldBack,
      detail: missed > 0 ? `${counts}; passed over: ${missed}. Run "reindex".` : `${counts}.`,
    }
  })
}

async function checkNarrator(
  { runtime, caller }: Call,
  narrator: LanguageModel,
): Promise<CheckResult> {
  const trial = { system: 'Answer with one word.', prompt: 'Say yes.' }
  try {
    const made = await new Meter(runtime, caller.tenant).call(
      (metered) => narrator.complete(trial, metered),
      { tokens: 0, isFree: narrator.local },
    )
    return {
      ok: Boolean(made),
      detail: made ? `${narrator.name} answers.` : "The day's budget is used up.",
    }
  } catch (error) {
    if (!(error instanceof ModelFailure)) throw error
    return { ok: false, detail: `${narrator.name} failed: ${error.message}` }
  }
}

async function checkReranker(reranker: Reranker, timeout: number): Promise<CheckResult> {
  // The first call may load the model. The second must meet a recall's timeout.
  for (const timeLimit of [TRIAL, { milliseconds: timeout }])
    await rerank(reranker, 'a check', ['a text'], timeLimit)
  return { ok: true, detail: `${reranker.name} answers.` }
}
