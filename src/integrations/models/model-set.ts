import type { LanguageModel, ModelSet, Reranker, TurnReader } from '../../core/models/model.ts'
import { chatModel } from './chat.ts'
import { embedderOf } from './embedder.ts'
import { endpointReranker } from './endpoints.ts'
import { isEnglishModel } from './known-models.ts'
import { modelsFolder } from './local/folders.ts'
import { localReranker } from './local/local-model.ts'
import type { ModelChoice } from './options.ts'
import { prompted } from './prompted.ts'

/** Nothing is loaded or called until it is needed. */
export function modelSetOf(choice: ModelChoice): ModelSet {
  const { embedder, reranker, extractor, narrator, timeout, budget, folder } = choice
  const home = modelsFolder(folder)
  return {
    embedder: embedder === undefined ? undefined : embedderOf(embedder, home),
    reranker: reranker === undefined ? undefined : rerankerOf(reranker, home),
    extractor: extractor && readerOf(extractor),
    narrator: narrator && languageModelOf(narrator),
    timeout,
    budget,
  }
}

function readerOf(choice: NonNullable<ModelChoice['extractor']>): TurnReader {
  if (!('extract' in choice)) return prompted(languageModelOf(choice), choice.instructions)
  return {
    ...choice,
    turnsACall: 1,
    read: (turns, call) => Promise.all(turns.map(async (turn) => choice.extract(turn, call))),
  }
}

function languageModelOf(choice: NonNullable<ModelChoice['narrator']>): LanguageModel {
  return 'complete' in choice ? choice : chatModel(choice)
}

function rerankerOf(choice: NonNullable<ModelChoice['reranker']>, home: string): Reranker {
  if (typeof choice === 'string')
    return { ...localReranker(choice, home), isEnglish: isEnglishModel(choice) }
  return 'rerank' in choice
    ? choice
    : { ...endpointReranker(choice), isEnglish: isEnglishModel(choice.model) }
}
