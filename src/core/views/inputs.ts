import { idsOf, keyBy } from '../../model/collections.ts'
import type { Context } from '../../model/facts/condition.ts'
import { entriesAt, type KeyRecord } from '../../model/facts/entries.ts'
import type { Question } from '../../model/facts/resolve.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Filter } from '../../model/memory/filter.ts'
import type { Memory } from '../../model/memory/memory.ts'
import type { Clearance } from '../../model/rules/clearance.ts'
import { opening } from '../../model/text/excerpt.ts'
import type { Moment } from '../../model/time.ts'
import { factLines } from '../../model/views/fact-lines.ts'
import type { Line } from '../../model/views/view.ts'
import { isPresent } from '../../storage/memory/old-versions.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { shelvesOf } from '../lookup/lookup.ts'
import { readableRecords } from '../lookup/records.ts'
import { loadCorpora } from '../recall/corpora.ts'
import { DeliveryFilter, type Examined } from '../recall/delivery-filter.ts'
import { WITHOUT_VECTORS } from '../recall/nearness.ts'
import { lineOf } from '../recall/profile-lines.ts'
import { readQuery } from '../recall/query.ts'
import { Ranking } from '../recall/ranking.ts'
import { type Hit, search } from '../recall/search.ts'

/** The most keys of a subject in a view, newest first, and the most tokens of each memory. */
const MOST_KEYS = 500
const MEMORY_TOKENS = 150

/** How many memories are loaded at a time, and the most that are scanned for one list. */
const BATCH = 200
const MOST_SCANNED = 10_000

const HITS_A_MATCH = 3

/** A memory that a view may show, with only the start of its text. */
export interface ViewInput extends Examined {
  memory: Memory
}

export interface ViewTerms {
  clearance: Clearance
  moment: Moment
  context: Context
}

/** All that one view is built from, in one snapshot, as its reader may see it. */
export class Inputs {
  readonly call: Call
  readonly tables: Tables
  readonly terms: ViewTerms
  /** The memories that contribute to the view without being cited, for example to a topic's label. */
  readonly uncited = new Set<string>()
  readonly degraded = new Set<string>()
  /** Whether a limit has left something out. */
  truncated = false
  readonly #done = new Map<string, Promise<unknown>>()

  constructor(call: Call, tables: Tables, terms: ViewTerms) {
    this.call = call
    this.tables = tables
    this.terms = terms
  }

  get question(): Question {
    const { clearance, moment, context } = this.terms
    return { ...moment, context, includePrivate: clearance.reach.private }
  }

  async shelves(): Promise<number[]> {
    const shelves = await this.once('shelves', () => shelvesOf(this.tables, this.terms.clearance))
    return idsOf(shelves)
  }

  /** The records of the subject's wanted keys, in alphabetical order. */
  async records(subject: string, isWanted: (key: string) => boolean): Promise<KeyRecord[]> {
    const all = await this.tables.selections.keysOf(await this.shelves(), subject, {
      knownAt: this.terms.moment.knownAt,
      limit: MOST_SCANNED,
      isPresent: isPresent(this.tables.state, this.terms.moment),
    })
    const keys = all.filter(isWanted)
    this.truncated ||= keys.length > MOST_KEYS
    return this.recordsOf(subject, keys.slice(0, MOST_KEYS).sort())
  }

  recordsOf(subject: string, keys: readonly string[]): Promise<KeyRecord[]> {
    const { clearance, moment } = this.terms
    const viewpoints = keys.map((key) => ({ subject, key, scope: clearance.reach.scope }))
    return readableRecords(this.call, this.tables, viewpoints, clearance, moment)
  }

  lineOf(input: ViewInput): Line {
    return lineOf(input, this.call.caller.zone)
  }

  /** A line's citations are capped, so any further evidence of a many-valued key is added to `uncited`. */
  factLines(records: readonly KeyRecord[]): Line[] {
    const { question } = this
    return records.flatMap((record) => {
      const lines = factLines(record, question)
      const isCut = lines.some(({ cites }) => cites.length >= LIMITS.evidence)
      for (const { claim, value } of isCut ? entriesAt(record, question) : [])
        if (value !== undefined) this.uncited.add(claim.memory)
      return lines
    })
  }

  /** Memoises work that several blocks of a page need. */
  once<T>(name: string, work: () => Promise<T>): Promise<T> {
    if (!this.#done.has(name)) this.#done.set(name, work())
    return this.#done.get(name) as Promise<T>
  }

  /** The newest memories that a recall could deliver. */
  async newest(filter: Filter, count: number): Promise<ViewInput[]> {
    const { memories } = this.tables
    const { validAt: begunBy, knownAt } = this.terms.moment
    const request = {
      shelves: await this.shelves(),
      filter,
      knownAt,
      begunBy,
      withoutOldVersions: isPresent(this.tables.state, this.terms.moment),
    }
    const deliveryFilter = new DeliveryFilter(this.call, this.tables, { ...this.terms, filter: {} })
    const found: ViewInput[] = []
    let before: number | undefined
    for (let scanned = 0; found.length < count && scanned < MOST_SCANNED; scanned += BATCH) {
      const seqs = (await memories.page({ ...request, before, limit: BATCH })).map(({ seq }) => seq)
      const page = (await memories.bySeqs(seqs)).map(({ memory }) => memory)
      const examined = await deliveryFilter.deliverable(idsOf(page))
      const byId = keyBy(examined, ({ memory }) => memory.id)
      for (const memory of page) {
        const one = byId.get(memory.id)
        if (one) found.push(shortened({ ...one, memory }))
      }
      if (seqs.length < BATCH) break
      before = seqs.at(-1)
    }
    return found.slice(0, count)
  }

  /** Keyword search, best first. It uses no model and no feedback, so neither changes what a view says. */
  async matching(
    text: string,
    filter: Filter,
    limit: number,
  ): Promise<(ViewInput & { score: number })[]> {
    const { tables } = this
    const query = await readQuery(text, this.terms.moment.validAt)
    const wanted = { ...this.terms, query, filter, limit: limit * HITS_A_MATCH }
    const corpora = await loadCorpora(tables, wanted)
    const ranking = new Ranking(corpora.memories, query, WITHOUT_VECTORS)
    const hits = await search(
      tables,
      new DeliveryFilter(this.call, tables, wanted),
      ranking,
      wanted,
    )
    // A recall also returns the turns around a match. Out of order they would mean nothing, so drop them.
    const isMatch = ({ signals: { parts } }: Hit): boolean =>
      query.isOnlyPeriod || Boolean(parts.words)
    return hits.filter(isMatch).slice(0, limit).map(shortened)
  }
}

function shortened<T extends ViewInput>(input: T): T {
  return { ...input, memory: { ...input.memory, text: opening(input.memory.text, MEMORY_TOKENS) } }
}
