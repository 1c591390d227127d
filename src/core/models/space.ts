import { setMaxListeners } from 'node:events'
import { AsknownError } from '../../model/errors.ts'
import type { Vector } from '../../model/index/vectors.ts'
import { awaitEmbedding, embed, TIMEOUTS_MS, type TimeLimit } from './answers.ts'
import { CALIBRATION_TEXTS, type Direction, directionOf } from './calibration.ts'
import type { EmbedCall, Embedder } from './model.ts'

type Purpose = EmbedCall['purpose']

/** A query's place among the memories. */
export interface Meaning extends Direction {
  version: string
}

/** The vectors of one embedder. */
export class Space {
  readonly embedder: Embedder
  readonly #closing = new AbortController()
  #calibration: Partial<Record<Purpose, Vector[]>> = {}

  constructor(embedder: Embedder) {
    this.embedder = embedder
    // Each call that is under way listens.
    setMaxListeners(0, this.#closing.signal)
  }

  /** Whether vectors of this version are the embedder's, as far as is known without calling it. */
  mayOwn(version: string): boolean {
    const known = this.#known
    return known ? version === this.versionOf(known) : version.startsWith(`${this.embedder.name} `)
  }

  /** What the embedder's vectors record: its name, and their length. */
  versionOf({ length }: Vector): string {
    return `${this.embedder.name} ${length}`
  }

  /** Calls the embedder, and so fails if that does. */
  async probe(timeLimit: TimeLimit): Promise<string> {
    const passage = await embed(this.embedder, [...CALIBRATION_TEXTS.passage], 'passage', timeLimit)
    const isSame = passage[0]?.length === this.#known?.length
    this.#calibration = { ...(isSame && this.#calibration), passage }
    return this.versionOf(passage[0] as Vector)
  }

  async version(timeLimit: TimeLimit): Promise<string> {
    const [known] = await this.#calibrationFor('passage', timeLimit)
    return this.versionOf(known as Vector)
  }

  /** Gets all that `meaningOf` needs but the query. */
  async prepare(timeLimit: TimeLimit): Promise<void> {
    await this.#calibrationFor('passage', timeLimit)
    await this.#calibrationFor('query', timeLimit)
  }

  close(): void {
    this.#closing.abort()
  }

  async meaningOf(text: string, timeLimit: TimeLimit): Promise<Meaning> {
    const [passage, query, [vector]] = await Promise.all([
      this.#calibrationFor('passage', timeLimit),
      this.#calibrationFor('query', timeLimit),
      this.embed([text], 'query', timeLimit),
    ])
    if (!vector || [...passage, ...query].some(({ length }) => length !== vector.length))
      throw this.#changed()
    return { version: this.versionOf(vector), ...directionOf(vector, { passage, query }) }
  }

  async embed(texts: string[], purpose: Purpose, timeLimit: TimeLimit): Promise<Vector[]> {
    const vectors = await embed(this.embedder, texts, purpose, timeLimit)
    const known = this.#known
    if (known && vectors[0]?.length !== known.length) throw this.#changed()
    return vectors
  }

  get #known(): Vector | undefined {
    return this.#calibration.passage?.[0]
  }

  /** They may take longer than any one caller waits, so they are kept for the next all the same. */
  async #calibrationFor(purpose: Purpose, timeLimit: TimeLimit): Promise<Vector[]> {
    timeLimit.signal?.throwIfAborted()
    return (
      this.#calibration[purpose] ?? awaitEmbedding(this.embedder, this.#fetch(purpose), timeLimit)
    )
  }

  async #fetch(purpose: Purpose): Promise<Vector[]> {
    const timeLimit = { milliseconds: TIMEOUTS_MS.first, signal: this.#closing.signal }
    const vectors = await this.embed([...CALIBRATION_TEXTS[purpose]], purpose, timeLimit)
    this.#calibration[purpose] = vectors
    return vectors
  }

  #changed(): AsknownError {
    this.#calibration = {}
    const cause = `The embedder ${this.embedder.name} now gives vectors of another length.`
    return new AsknownError('UNAVAILABLE', `${cause} They will be rebuilt.`)
  }
}
