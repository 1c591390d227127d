import * as z from 'zod'
import type { Embedder, Reranker } from '../../core/models/model.ts'
import type { EmbedderEndpoint, Endpoint } from './options.ts'
import { Provider, UnfitRequest } from './post.ts'

const vector = z.array(z.number())

/** Results carry the index of their input, and may arrive in any order. */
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

/** The response format of Cohere, Jina, vLLM and llama.cpp. */
const reranking = z
  .object({ results: z.array(z.object({ index: z.number(), relevance_score: z.number() })) })
  .transform(({ results }) => inOrder(results).map((result) => result.relevance_score))

export function endpointEmbedder(endpoint: EmbedderEndpoint): Embedder {
  const { path, answer } = EMBEDDING_APIS[endpoint.api]
  const provider = new Provider(endpoint)
  const inBatches = batcher<number[]>()
  return {
    name: nameOf(endpoint),
    local: endpoint.local,
    embed: (texts, { signal, purpose }) =>
      inBatches(
        texts.map((text) => (endpoint.prefixes?.[purpose] ?? '') + text),
        (input) => provider.post({ path, body: { input }, answer, signal }),
      ),
  }
}

export function endpointReranker(endpoint: Endpoint): Reranker {
  const provider = new Provider(endpoint)
  const inBatches = batcher<number>()
  return {
    name: nameOf(endpoint),
    local: endpoint.local,
    rerank: (query, texts, { signal }) =>
      inBatches(texts, (documents) =>
        provider.post({ path: 'rerank', body: { query, documents }, answer: reranking, signal }),
      ),
  }
}

/** Providers do not publish their batch limits. So a rejected batch is halved, and the size that works is remembered. */
function batcher<Answer>(): (
  texts: string[],
  ask: (some: string[]) => Promise<Answer[]>,
) => Promise<Answer[]> {
  let largest = Number.MAX_SAFE_INTEGER
  return async (texts, ask) => {
    const answers: Answer[] = []
    let size = largest
    for (let done = 0; done < texts.length; ) {
      const some = texts.slice(done, done + size)
      try {
        answers.push(...(await ask(some)))
        done += some.length
      } catch (error) {
        if (!(error instanceof UnfitRequest) || some.length === 1) throw error
        size = Math.ceil(some.length / 2)
      }
    }
    largest = Math.min(largest, size)
    return answers
  }
}

function nameOf({ model, url }: Endpoint): string {
  return `${model} at ${new URL(url).host}`
}
