import { idsOf, unique } from '../../model/collections.ts'
import { isFault } from '../../model/errors.ts'
import { TRAITS } from '../../model/index/entry.ts'
import { spokenBy } from '../../model/index/passages.ts'
import type { Vector } from '../../model/index/vectors.ts'
import { featuresOf, traitsOf } from '../../model/learning/features.ts'
import { kindBefore } from '../../model/learning/lessons.ts'
import type { Taste } from '../../model/learning/taste.ts'
import { factorOf } from '../../model/learning/taste.ts'
import type { Filter } from '../../model/memory/filter.ts'
import type { Memory } from '../../model/memory/memory.ts'
import type { Reach } from '../../model/scope.ts'
import { fromBestPassage, opening } from '../../model/text/excerpt.ts'
import { languageOf } from '../../model/text/language.ts'
import { tellingParts } from '../../model/text/telling-parts.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { learnerOf } from '../learning/learner.ts'
import { rerank } from '../models/answers.ts'
import { decodeCalibration, directionOf } from '../models/calibration.ts'
import type { Embedder } from '../models/model.ts'
import { learningOf } from '../runtime/runtime.ts'
import type { Corpora } from './corpora.ts'
import type { Corpus } from './corpus.ts'
import type { Candidate } from './items.ts'
import { type Nearness, WITHOUT_VECTORS } from './nearness.ts'
import type { Query } from './query.ts'
import type { Hit } from './search.ts'
import { bestFirst, withFactor } from './signals.ts'
import { inFirstPerson } from './speakers.ts'
import { NONE } from './threads.ts'
import { closestTo } from './vector-search.ts'
import { WEIGHTS } from './weights.ts'

const AIDS = ['embedder', 'vectors', 'reranker', 'learning'] as const
type Aid = (typeof AIDS)[number]

/** How many of the best hits are reranked, and how many tokens of each text the reranker gets. */
const RERANKED = 20
const TOKENS = { query: 200, passage: 160 }

/** How many parts of a long query are embedded. */
const EMBEDDED_PARTS = 3

/** How many characters from the end of a question are put before its answer. */
const QUESTION_END = 160

/** The text that the reranker reads for a hit, and the ids of the memories in that text. */
export interface RerankerInput {
  text: string
  from: string[]
}

/** A recall's optional aids: embedder, reranker and learning. A failed aid is reported in `degraded`, and skipped. */
export class Aids {
  readonly #call: Call
  readonly #query: string
  readonly #degraded = new Set<Aid>()
  #taste: Taste | undefined

  constructor(call: Call, query: string) {
    this.#call = call
    this.#query = query
  }

  get degraded(): string[] {
    return AIDS.filter((aid) => this.#degraded.has(aid))
  }

  /** A vector for each of the query's best parts. */
  async embedQuery(reach: Reach, { kinds }: Filter): Promise<Vector[]> {
    const { space, timeout } = this.#call.runtime.models
    const parts = space ? await this.#partsFor(space.embedder) : []
    if (!space || parts.length === 0) return []
    const withTurns = kinds?.includes('turn') ?? true
    const texts = withTurns ? await inFirstPerson(this.#call, reach, parts) : parts
    const asked = () => space.embed(texts, 'query', { milliseconds: timeout })
    return (await this.#try('embedder', asked)) ?? []
  }

  async nearness(
    tables: Tables,
    corpora: Corpora,
    query: Query,
    asked: readonly Vector[],
  ): Promise<Nearness> {
    const { shelves, memories: corpus } = corpora
    const { runtime, caller } = this.#call
    const { space } = runtime.models
    if (!space || !asked[0] || corpus.size === 0) return WITHOUT_VECTORS
    const { local, isEnglish = false } = space.embedder
    if (isEnglish && !query.isEnglish && corpus.isMostlyForeign) return WITHOUT_VECTORS
    const stored = await tables.spaces.of(space.versionOf(asked[0]))
    if (!stored || stored.through < corpus.newest) {
      this.#degraded.add('vectors')
      runtime.workers.embedding?.nudge(caller.tenant)
    }
    const calibrate = () => space.calibration({ milliseconds: runtime.models.timeout })
    const bytes = stored && (stored.calibration ?? (await this.#try('embedder', calibrate)))
    if (!stored || !bytes) return WITHOUT_VECTORS
    const calibration = decodeCalibration(bytes, asked[0].length)
    const directions = asked.map((vector) => directionOf(vector, calibration))
    const closeness = await closestTo(tables, corpora, {
      space: stored.id,
      directions,
      isUnasked: query.isUnasked,
    })
    const keptBack = shelves.filter((shelf) => shelf.private && !local)
    const lacksVector = (memory: number): boolean =>
      !closeness.has(memory) &&
      (corpus.docValues.seq(memory) > stored.through ||
        (isEnglish && corpus.docValues.hasTrait(memory, TRAITS.notEnglish)) ||
        keptBack.some((shelf) => corpus.isOn(shelf, memory)))
    return { closeness, margin: space.embedder.margin, lacksVector }
  }

  /** By id, the reranker's input for each of the best hits. An answer is preceded by its question. */
  async passages(
    { memories }: Tables,
    { threads, docValues }: Corpus,
    hits: readonly Hit[],
    { terms }: Query,
  ): Promise<Map<string, RerankerInput>> {
    const { reranker } = this.#call.runtime.models
    if (!reranker) return new Map()
    const mayRead = ({ memory }: { memory: Memory }): boolean =>
      (reranker.local || !memory.private) &&
      (!reranker.isEnglish || languageOf(memory.text) === 'english') &&
      this.#call.clearance.admits(memory)
    const read = hits.slice(0, RERANKED).filter(mayRead)
    const questionOf = ({ place }: Hit): number[] => {
      const before = threads.previous[place] ?? NONE
      return before !== NONE && docValues.hasTrait(before, TRAITS.asks)
        ? [docValues.seq(before)]
        : []
    }
    const stored = await memories.bySeqs(read.flatMap(questionOf))
    const questions = new Map(stored.filter(mayRead).map(({ memory }) => [memory.seq, memory]))
    return new Map(
      read.map((hit) => {
        const { id, text, speaker } = hit.memory
        const isLong = opening(text, TOKENS.passage) !== text
        const passage = isLong ? opening(fromBestPassage(text, terms), TOKENS.passage) : text
        const asked = questionOf(hit).flatMap((seq) => questions.get(seq) ?? [])
        const lines = [
          ...asked.map(({ text }) => text.slice(-QUESTION_END)),
          spokenBy(speaker, passage),
        ]
        return [id, { text: lines.join('\n').toWellFormed(), from: [id, ...idsOf(asked)] }]
      }),
    )
  }

  /** A memory that the reranker may not read gets a typical score. */
  async rerank(
    candidates: Candidate[],
    passages: Map<string, RerankerInput>,
  ): Promise<Candidate[]> {
    const { reranker, timeout } = this.#call.runtime.models
    if (!reranker || passages.size < 2) return candidates
    const query = opening((await this.#partsFor(reranker)).join(' '), TOKENS.query)
    if (query === '') return candidates
    const texts = [...passages.values()].map(({ text }) => text)
    if (!reranker.local)
      await this.#call.announce(unique([...passages.values()].flatMap(({ from }) => from)))
    const odds = await this.#try('reranker', () =>
      rerank(reranker, query, texts, { milliseconds: timeout }),
    )
    if (!odds) return candidates
    const byId = new Map([...passages.keys()].map((id, at) => [id, odds[at]]))
    const sorted = odds.toSorted((a, b) => a - b)
    const [least = 0, usual = 0] = [sorted[0], sorted[sorted.length >> 1]]
    return bestFirst(
      candidates.map((candidate, at) => {
        const lead = at < RERANKED ? (byId.get(candidate.item.id) ?? usual) - least : 0
        return withFactor(candidate, 'reranker', Math.exp(WEIGHTS.reranker * lead))
      }),
    )
  }

  /** Prefetches the learned weights for `personalise`, in parallel with the search. */
  async readTaste(): Promise<void> {
    const { runtime, caller } = this.#call
    const learner = learnerOf(this.#call, caller.scope)
    this.#taste = await this.#try('learning', async () =>
      learningOf(runtime).glance(caller.tenant, ({ tastes }) => tastes.of(learner)),
    )
  }

  personalise(candidates: Candidate[]): Candidate[] {
    const { runtime, caller } = this.#call
    const taste = this.#taste
    if (candidates.length === 0) this.#degraded.delete('learning')
    if (!taste) return candidates
    const now = runtime.clock()
    const situation = { project: caller.scope.project, after: kindBefore(taste.last, now) }
    return bestFirst(
      candidates.map((candidate) => {
        const features = featuresOf(traitsOf(candidate.item, now), situation)
        return withFactor(candidate, 'learning', factorOf(taste.weights, features))
      }),
    )
  }

  /** The query parts that the model can read. Secrets are redacted for a remote model. */
  async #partsFor({ local, isEnglish }: Pick<Embedder, 'local' | 'isEnglish'>): Promise<string[]> {
    const patterns = local || (await this.#call.read(async ({ state }) => state.secretPatterns))
    const query = patterns === true ? this.#query : this.#call.runtime.redact(this.#query, patterns)
    return tellingParts(query)
      .slice(0, EMBEDDED_PARTS)
      .filter((part) => !isEnglish || languageOf(part) === 'english')
  }

  async #try<T>(aid: Aid, work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work()
    } catch (error) {
      if (!isFault(error)) throw error
      this.#degraded.add(aid)
      return undefined
    }
  }
}
