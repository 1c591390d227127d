import { AsknownError } from '../../model/errors.ts'
import type { Vector } from '../../model/index/vectors.ts'
import { embed, type TimeLimit } from './answers.ts'
import { CALIBRATION_TEXTS, encodeCalibration } from './calibration.ts'
import type { EmbedCall, Embedder } from './model.ts'

/** The vector space of one embedder. */
export class Space {
  readonly embedder: Embedder
  /** The length of the vectors that the embedder last returned. */
  #length: number | undefined
  #calibration: Buffer | undefined

  constructor(embedder: Embedder) {
    this.embedder = embedder
  }

  /** Whether vectors of this version are the embedder's, as far as is known without calling it. */
  mayOwn(version: string): boolean {
    const length = this.#length ?? Number(version.slice(version.lastIndexOf(' ')))
    return version === this.versionOf({ length })
  }

  /** The string that identifies a stored space: the embedder's name, variant and vector length. */
  versionOf({ length }: { length: number }): string {
    const { name, variant } = this.embedder
    return [name, variant ?? [], length].flat().join(' ')
  }

  /** Calls the embedder to find its version. Rejects if the embedder fails. */
  async probe(timeLimit: TimeLimit): Promise<string> {
    const [vector] = await this.embed(CALIBRATION_TEXTS.passage.slice(0, 1), 'passage', timeLimit)
    return this.versionOf(vector as Vector)
  }

  async version(timeLimit: TimeLimit): Promise<string> {
    return this.#length ? this.versionOf({ length: this.#length }) : this.probe(timeLimit)
  }

  async calibration(timeLimit: TimeLimit): Promise<Buffer> {
    if (this.#calibration) return this.#calibration
    const passages = await this.embed([...CALIBRATION_TEXTS.passage], 'passage', timeLimit)
    const queries = await this.embed([...CALIBRATION_TEXTS.query], 'query', timeLimit)
    this.#calibration = encodeCalibration(queries, passages)
    return this.#calibration
  }

  async embed(
    texts: string[],
    purpose: EmbedCall['purpose'],
    timeLimit: TimeLimit,
  ): Promise<Vector[]> {
    const vectors = await embed(this.embedder, texts, purpose, timeLimit)
    const before = this.#length
    this.#length = vectors[0]?.length
    if (before === undefined || before === this.#length) return vectors
    this.#calibration = undefined
    const cause = `The embedder ${this.embedder.name} now gives vectors of another length.`
    throw new AsknownError('UNAVAILABLE', `${cause} They will be rebuilt.`)
  }
}
