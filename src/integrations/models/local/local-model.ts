import { setImmediate } from 'node:timers/promises'
import type { Embedder, Prefixes, Reranker } from '../../../core/models/model.ts'
import { AsknownError, messageOf } from '../../../model/errors.ts'
import { isPrepared, preparedFolder } from './folders.ts'
import { type LoadedModel, load } from './loaded.ts'
import { pool } from './pooling.ts'

/** A model that could not be loaded is not tried again for this long, in milliseconds. */
const REST = 30_000

/** A model that runs in this process. It is loaded at its first use, and downloaded then if need be. */
class LocalModel {
  readonly #name: string
  readonly #home: string
  readonly #closing = new AbortController()
  #loading: Promise<LoadedModel> | undefined

  constructor(name: string, home: string) {
    this.#name = name
    this.#home = home
  }

  async each<T>(
    texts: readonly string[],
    signal: AbortSignal,
    work: (text: string, loaded: LoadedModel) => Promise<T>,
  ): Promise<T[]> {
    // An aborted call does not cancel loading, since the next call needs the model.
    this.#loading ??= this.#load()
    const loaded = await this.#loading
    const results: T[] = []
    for (const text of texts) {
      // Inference blocks the event loop, so yield before each text.
      await setImmediate()
      for (const stop of [signal, this.#closing.signal]) stop.throwIfAborted()
      results.push(await work(text, loaded))
    }
    return results
  }

  async close(): Promise<void> {
    if (this.#closing.signal.aborted) return
    this.#closing.abort()
    const [outcome] = await Promise.allSettled([this.#loading])
    if (outcome.status === 'fulfilled') await outcome.value?.close()
  }

  async #load(): Promise<LoadedModel> {
    const [name, home, { signal }] = [this.#name, this.#home, this.#closing]
    try {
      if (!isPrepared(name, home))
        await (await import('./prepare.ts')).prepare(name, home, { signal })
      return await load(preparedFolder(name, home))
    } catch (error) {
      setTimeout(() => {
        this.#loading = undefined
      }, REST).unref()
      throw unusable(name, error)
    }
  }
}

/** Without `prefixes`, uses those from the model's config files. */
export function localEmbedder(name: string, home: string, prefixes?: Prefixes): Embedder {
  const model = new LocalModel(name, home)
  return {
    name,
    local: true,
    embed: (texts, { signal, purpose }) =>
      model.each(texts, signal, async (text, loaded) => {
        const output = await loaded.run((prefixes ?? loaded.prefixes)[purpose] + text)
        if (output.values.length === 1) throw unusable(name, 'it is a reranker, not an embedder')
        return pool(output, loaded.pooling)
      }),
    close: () => model.close(),
  }
}

export function localReranker(name: string, home: string): Reranker {
  const model = new LocalModel(name, home)
  return {
    name,
    local: true,
    rerank: (query, texts, { signal }) =>
      model.each(texts, signal, async (text, { run }) => {
        const { values } = await run(query, text)
        if (values.length !== 1)
          throw unusable(name, 'it returns no single score, so it is not a reranker')
        return 1 / (1 + Math.exp(-(values[0] ?? 0)))
      }),
    close: () => model.close(),
  }
}

export function unusable(model: string, cause: unknown): AsknownError {
  if (cause instanceof AsknownError) return cause
  return new AsknownError(
    'INVALID_INPUT',
    `The model ${model} cannot be used: ${messageOf(cause)}.`,
  )
}
