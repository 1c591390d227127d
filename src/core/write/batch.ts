import { type AsknownError, withoutRefusals } from '../../model/errors.ts'
import { partsOf } from '../../model/memory/passage.ts'
import type { LocalScope } from '../../model/scope.ts'
import { scopeKey } from '../../model/scope.ts'
import type { SecretPattern } from '../../model/secrets/pattern.ts'
import type { Analyser } from '../../model/text/analysis.ts'
import { together } from '../../model/together.ts'
import type { Shelf } from '../../storage/memory/shelves.ts'
import type { Queries, Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { isNote, LookalikeSearch } from './lookalikes.ts'
import type { HashMatches, Precedents } from './precedents.ts'
import { loadPrecedents, matchesOf } from './precedents.ts'
import type { Prepared } from './prepare.ts'
import { shelvesFor } from './shelve.ts'
import { type Trace, Tracing } from './tracing.ts'

/**
 * A longer batch commits alone. One that stores more memories than this is an import, and is not checked for conflicts,
 * since they would swamp the review queue.
 */
export const LONGEST_EVERYDAY = 100

/** The results of a batch's first flight, before any follow-up queries. */
export interface BatchReads {
  matches: HashMatches
  shelves: Map<string, Shelf>
  traces: Map<Prepared, Trace>
}

/** The writes of one call, prepared under one set of secret patterns, and the queries that they need. */
export class Batch {
  readonly patterns: readonly SecretPattern[]
  /** One for each draft. */
  readonly steps: readonly (Prepared | AsknownError)[]
  readonly writes: readonly Prepared[]
  readonly searches = new Map<Prepared, LookalikeSearch>()
  readonly #call: Call
  readonly #analyser: Analyser
  readonly #isLong: boolean
  readonly #tracing: Tracing

  constructor(
    call: Call,
    steps: readonly (Prepared | AsknownError)[],
    { patterns, analyser }: { patterns: readonly SecretPattern[]; analyser: Analyser },
  ) {
    this.#call = call
    this.patterns = patterns
    this.steps = steps
    this.writes = withoutRefusals(steps)
    this.#analyser = analyser
    this.#tracing = new Tracing(call, this.writes, analyser)
    this.#isLong = this.writes.length > LONGEST_EVERYDAY
    if (!this.#isLong) this.#seekConflictsOf(this.writes)
  }

  /** Undefined if the batch must commit alone: it is long, or it replaces or corrects an older memory. */
  get touches(): string[] | undefined {
    const revises = this.writes.some(
      ({ correction, draft }) => correction || draft.replaces !== undefined,
    )
    if (this.#isLong || revises) return undefined
    return this.writes.flatMap(({ digest, idempotency, claims, draft, scope }) => [
      digest,
      ...claims.map(({ fixed }) => fixed.fact),
      ...(idempotency ? [idempotency.key] : []),
      ...(draft.kind === 'turn' ? [threadKey(scope, draft.thread)] : []),
    ])
  }

  async search(queries: Queries): Promise<void> {
    await together([
      this.#tracing.search(),
      ...[...this.searches.values()].map((search) => search.searchIndex(queries)),
    ])
  }

  async needs(queries: Queries): Promise<BatchReads> {
    const [matches, shelves, traces] = await together([
      matchesOf(this.#call, queries, this.writes),
      shelvesFor(queries, this.writes),
      this.#tracing.needs(queries),
      this.#readCandidates(queries),
    ])
    return { matches, shelves, traces }
  }

  async load(tables: Tables, { matches, shelves, traces }: BatchReads): Promise<LoadedBatch> {
    const [precedents] = await together([
      loadPrecedents(this.#call, tables, this.writes, matches, traces),
      ...[...this.searches.values()].map((search) => search.readLatest(tables)),
    ])
    if (this.#isLong) await this.#searchIfFewAreNew(tables, precedents)
    return { batch: this, precedents, shelves }
  }

  /** A long file that is imported again may have changed in only a few notes. */
  async #searchIfFewAreNew(queries: Queries, { twins }: Precedents): Promise<void> {
    const fresh = this.writes.filter(({ likeness }) => !twins.has(likeness))
    if (fresh.length > LONGEST_EVERYDAY) return
    this.#seekConflictsOf(fresh)
    await this.search(queries)
    await this.#readCandidates(queries)
  }

  #seekConflictsOf(writes: readonly Prepared[]): void {
    for (const write of writes.filter(({ draft }) => isNote(draft))) {
      const reach = { scope: write.scope, within: false, private: this.#call.caller.oversees }
      this.searches.set(
        write,
        new LookalikeSearch(partsOf(write.draft).body, reach, this.#analyser),
      )
    }
  }

  async #readCandidates(queries: Queries): Promise<void> {
    await together([...this.searches.values()].map((search) => search.readCandidates(queries)))
  }
}

export interface LoadedBatch {
  batch: Batch
  precedents: Precedents
  shelves: Map<string, Shelf>
}

/** Writes to one thread must not share a round, since which turns are new depends on the earlier ones. */
export function threadKey(scope: LocalScope, thread = ''): string {
  return `${scopeKey(scope)}${thread}`
}
