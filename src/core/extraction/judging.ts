import { isFault, messageOf } from '../../model/errors.ts'
import type { Vector } from '../../model/index/vectors.ts'
import type { Judged } from '../../model/statements/statements.ts'
import type { Call } from '../gate/call.ts'
import { turnOf } from './reading.ts'
import { earlierTurns, isOwn, loadSources, replyAmong } from './sources.ts'

/** The statement classifier's result for a turn. */
export interface Judgement {
  passages: Judged[]
  /** The id of the assistant's turn before it. */
  reply: string | undefined
  /** Set if the embedder failed, so that only the words were judged. */
  fault?: string
}

/** Classifies the turns that are the user's own. The embedder is called outside any transaction. */
export async function judgeTurns(
  call: Call,
  ids: readonly string[],
  signal: AbortSignal,
): Promise<Map<string, Judgement>> {
  const { judge, judgeNote, MEANING_MODEL } = await import('../../model/statements/classifier.ts')
  const { passagesOf } = await import('../../model/statements/passages.ts')
  const turns = await call.read(async (tables) => {
    const sources = [...(await loadSources(call, tables, ids)).values()].filter(isOwn)
    const earlier = await earlierTurns(call, tables, sources, 1)
    return sources.map((source) => ({ source, reply: replyAmong(earlier.get(source.memory.id)) }))
  })
  const { space } = call.runtime.models
  const isTrainedOn = space?.embedder.local && space.embedder.name.endsWith(MEANING_MODEL)

  const judgements = new Map<string, Judgement>()
  let fault: string | undefined
  for (const { source, reply } of turns) {
    signal.throwIfAborted()
    const passages = passagesOf(turnOf(source).text, reply?.text)
    let vectors: Vector[] = []
    try {
      if (isTrainedOn && !fault && passages.length > 0)
        vectors = await space.embed(
          passages.map(({ words }) => words),
          'passage',
          { milliseconds: Infinity },
        )
    } catch (error) {
      if (!isFault(error)) throw error
      fault = `statements were judged by their words alone. ${messageOf(error)}`
    }
    judgements.set(source.memory.id, {
      passages: passages.map((one, at) => ({
        ...one,
        ...(source.memory.kind === 'turn' ? judge : judgeNote)(one.words, vectors[at]),
      })),
      reply: reply?.id,
      ...(fault && { fault }),
    })
  }
  return judgements
}
