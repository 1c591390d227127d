import * as z from 'zod'
import { AsknownError } from '../../model/errors.ts'
import { toVector, type Vector } from '../../model/index/vectors.ts'
import type { EmbedCall, Embedder, Reranker } from './model.ts'
import { isTimeUp, within } from './timeout.ts'

const MOST_DIMENSIONS = 16_000

/** Log-odds are clamped to plus or minus this, since a probability of 0 or 1 would give infinity. */
const SUREST = 12

const numbers = z.preprocess(
  (value) => (ArrayBuffer.isView(value) ? Array.from(value as Float32Array) : value),
  z.array(z.float32()),
)

/** The embedder's timeouts: for a batch, and for its first call, which may download the model. */
export const TIMEOUTS_MS = { batch: 60_000, first: 600_000 }

export interface TimeLimit {
  milliseconds: number
  /** With a signal, the timeout's timer does not keep the process alive: the signal's owner decides that. */
  signal?: AbortSignal | undefined
}

export async function embed(
  embedder: Embedder,
  texts: string[],
  purpose: EmbedCall['purpose'],
  timeLimit: TimeLimit,
): Promise<Vector[]> {
  const name = `The embedder ${embedder.name}`
  const answer = await ask(name, timeLimit, (signal) => embedder.embed(texts, { purpose, signal }))
  const { data: vectors = [] } = z.array(numbers).safeParse(answer)
  const length = vectors[0]?.length ?? 0
  const isSound = length > 0 && length <= MOST_DIMENSIONS && vectors.length === texts.length
  if (isSound && vectors.every((vector) => vector.length === length)) return vectors.map(toVector)
  throw new AsknownError(
    'UNAVAILABLE',
    `${name} must give one vector of finite numbers for each text, all of one length.`,
  )
}

/** The log-odds that each text answers the query. */
export async function rerank(
  reranker: Reranker,
  query: string,
  texts: string[],
  timeLimit: TimeLimit,
): Promise<number[]> {
  const name = `The reranker ${reranker.name}`
  const answer = await ask(name, timeLimit, (signal) => reranker.rerank(query, texts, { signal }))
  const { data: scores } = numbers.safeParse(answer)
  if (scores?.length !== texts.length)
    throw new AsknownError('UNAVAILABLE', `${name} must give one finite number for each text.`)
  const areProbabilities = scores.every((score) => score >= 0 && score <= 1)
  return scores
    .map((score) => (areProbabilities ? Math.log(score / (1 - score)) : score))
    .map((odds) => Math.min(Math.max(odds, -SUREST), SUREST))
}

async function ask(
  name: string,
  { milliseconds, signal }: TimeLimit,
  work: (signal: AbortSignal) => unknown,
): Promise<unknown> {
  try {
    const options = { outer: signal, isAwaited: !signal }
    return await within(milliseconds, async (inner) => work(inner), options)
  } catch (cause) {
    throw failure(name, cause)
  }
}

/** Every error becomes `UNAVAILABLE`. A third party's message is left out, since it may quote a memory. */
function failure(name: string, cause: unknown): AsknownError {
  const why = cause instanceof AsknownError || isTimeUp(cause) ? `: ${cause.message}` : '.'
  return new AsknownError('UNAVAILABLE', `${name} failed${why}`, { cause })
}
