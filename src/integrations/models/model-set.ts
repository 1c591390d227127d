import type { Embedder, LanguageModel, ModelSet, Reranker } from '../../core/models/model.ts'
import { chatModel } from './chat.ts'
import { endpointEmbedder, endpointReranker } from './endpoints.ts'
import { modelsFolder } from './folders.ts'
import { localEmbedder, localReranker } from './local.ts'
import type { ModelChoice, Prefixes } from './options.ts'
import { prompted } from './prompted.ts'

/** Nothing is loaded or called until it is needed. */
export function modelSetOf(choice: ModelChoice): ModelSet {
  const { embedder, reranker, extractor, narrator, timeout, budget, folder } = choice
  const home = modelsFolder(folder)
  return {
    embedder: embedder === undefined ? undefined : embedderOf(embedder, home),
    reranker: reranker === undefined ? undefined : rerankerOf(reranker, home),
    extractor:
      extractor && ('extract' in extractor ? extractor : prompted(languageModelOf(extractor))),
    narrator: narrator && languageModelOf(narrator),
    timeout,
    budget,
  }
}

function languageModelOf(choice: NonNullable<ModelChoice['narrator']>): LanguageModel {
  return 'complete' in choice ? choice : chatModel(choice)
}

function embedderOf(choice: NonNullable<ModelChoice['embedder']>, home: string): Embedder {
  if (typeof choice === 'string') return embedderOf({ model: choice }, home)
  if ('embed' in choice) return choice
  const embedder = 'url' in choice ? endpointEmbedder(choice) : localEmbedder(choice.model, home)
  const prefixes = choice.prefixes ?? usualPrefixes(choice.model)
  return {
    ...embedder,
    embed: (texts, call) =>
      embedder.embed(
        texts.map((text) => prefixes[call.purpose] + text),
        call,
      ),
  }
}

function rerankerOf(choice: NonNullable<ModelChoice['reranker']>, home: string): Reranker {
  if (typeof choice === 'string') return localReranker(choice, home)
  return 'rerank' in choice ? choice : endpointReranker(choice)
}

/** The E5 models were trained with these, and say so only in prose. */
function usualPrefixes(model: string): Prefixes {
  return /\be5-(?:small|base|large)(?:-v2)?[/\\]?$/i.test(model)
    ? { query: 'query: ', passage: 'passage: ' }
    : { query: '', passage: '' }
}
