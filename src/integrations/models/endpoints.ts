import * as z from 'zod'
import type { Embedder, Reranker } from '../../core/models/model.ts'
import type { EmbedderEndpoint, Endpoint } from './options.ts'
import { post } from './post.ts'

const vector = z.array(z.number())

/** The answers that name their inputs may come in any order. */
const inOrder = <T extends { index: number }>(answers: T[]): T[] =>
  answers.sort((a, b) => a.index - b.index)

const EMBEDDING_APIS = {
  openai: {
    path: 'embeddings',
    answer: z
      .object({ data: z.array(z.object({ index: z.number().default(0), embedding: vector })) })
      .transform(({ data }) => inOrder(data).map(({ embedding }) => embedding)),
  },
  ollama: {
    path: 'api/embed',
    answer: z.object({ embeddings: z.array(vector) }).transform(({ embeddings }) => embeddings),
  },
}

/** As Cohere, Jina, vLLM and llama.cpp answer. */
const reranking = z
  .object({ results: z.array(z.object({ index: z.number(), relevance_score: z.number() })) })
  .transform(({ results }) => inOrder(results).map((result) => result.relevance_score))

export function endpointEmbedder(endpoint: EmbedderEndpoint): Embedder {
  const { path, answer } = EMBEDDING_APIS[endpoint.api]
  return {
    name: nameOf(endpoint),
    local: endpoint.local,
    embed: (input, { signal }) => post(endpoint, { path, body: { input }, answer, signal }),
  }
}

export function endpointReranker(endpoint: Endpoint): Reranker {
  return {
    name: nameOf(endpoint),
    local: endpoint.local,
    rerank: (query, documents, { signal }) =>
      post(endpoint, { path: 'rerank', body: { query, documents }, answer: reranking, signal }),
  }
}

function nameOf({ model, url }: Endpoint): string {
  return `${model} at ${new URL(url).host}`
}
