import { groupBy, keyBy, unique } from '../../model/collections.ts'
import { copiesAmong } from '../../model/copies/copy-search.ts'
import { echoes } from '../../model/copies/echo.ts'
import { repeatingAny } from '../../model/copies/outside.ts'
import { type ComparedMemory, type Wording, wordingReader } from '../../model/copies/wording.ts'
import type { Caller } from '../../model/identity.ts'
import { LIMITS } from '../../model/limits.ts'
import { isHistory } from '../../model/memory/memory.ts'
import { isCompatible, scopeKey } from '../../model/scope.ts'
import type { Analyser } from '../../model/text/analysis.ts'
import { together } from '../../model/together.ts'
import type { Delivered } from '../../storage/audit/deliveries.ts'
import type { Queries } from '../../storage/memory/tables.ts'
import { seenBy } from '../copies/seen.ts'
import type { Call } from '../gate/call.ts'
import type { Prepared } from './prepare.ts'

/**
 * How many recently delivered memories are compared with a note (`most`) and with a reply (`ofReply`). The first
 * `whole` are read in full, and the others up to `OPENING` characters.
 */
const SOURCES = { most: 2000, ofReply: 200, whole: 50 }
const OPENING = 4000

/** The least weight for a source that was shown in another project or session. A shorter text may be true of both. */
const LEAST_FROM_ELSEWHERE = 5

/** How many earlier turns a reply is compared with. */
const TURNS_BACK = 40

/** Only this many of a call's last replies can have used recently delivered memories. */
const LATEST_REPLIES = 100

/** What one write was found to repeat. */
export interface Trace {
  /** The ids of stored memories. */
  memories: string[]
  /** The repeated turns from the write's own batch. */
  turns: Prepared[]
  isOutside: boolean
}

/**
 * Finds what one call's writes repeat among the texts that their writer was shown. Matching is by words, not by
 * embeddings: a contradiction or a sibling fact is as close in meaning as a paraphrase, so a safe threshold finds few
 * copies, and every write would wait for the embedder.
 */
export class Tracing {
  readonly #call: Call
  readonly #writes: readonly Prepared[]
  readonly #traced: readonly Prepared[]
  readonly #read: (text: string) => Wording
  readonly #wordings = new Map<Prepared, Wording>()
  #seen: readonly Delivered[] = []

  constructor(call: Call, writes: readonly Prepared[], analyser: Analyser) {
    this.#call = call
    this.#writes = writes
    this.#traced = writes.filter((write) => isTraced(write, call.caller, writes.length))
    this.#read = wordingReader(analyser)
  }

  /** Runs before the lock, in the flight that reads the log anyway. */
  async search(): Promise<void> {
    if (this.#traced.length > 0) this.#seen = await seenBy(this.#call)
  }

  /** Takes one flight. The result has only the writes that repeat something. */
  async needs(queries: Queries): Promise<Map<Prepared, Trace>> {
    const traces = new Map<Prepared, Trace>()
    if (this.#traced.length === 0) return traces
    const traceOf = (write: Prepared): Trace => {
      const trace = traces.get(write) ?? { memories: [], turns: [], isOutside: false }
      traces.set(write, trace)
      return trace
    }
    const threads = groupBy(
      this.#writes.filter(({ draft }) => draft.kind === 'turn' && draft.thread !== undefined),
      ({ scope, draft }) => scopeKey(scope) + draft.thread,
    )
    const [delivered] = await together([
      this.#delivered(queries),
      ...[...threads.values()].map((turns) => this.#traceReplies(queries, turns, traceOf)),
    ])
    for (const [write, id] of this.#copiesAmong(delivered)) traceOf(write).memories.push(id)
    for (const write of this.#fromOutside()) traceOf(write).isOutside = true
    return traces
  }

  /** The delivered memories, and those that the writes replace or correct. Cached wordings spare most text reads. */
  async #delivered({ sources }: Queries): Promise<ComparedMemory[]> {
    const { runtime, caller } = this.#call
    const ids = unique([
      ...this.#traced.flatMap((write) => predecessorOf(write) ?? []),
      ...this.#seen.flatMap(({ memories }) => memories),
    ]).slice(0, SOURCES.most)
    const found: ComparedMemory[] = []
    const unread = ids.filter((id) => {
      const source = runtime.wordings.get(caller.tenant + id)
      if (source) found.push(source)
      return !source
    })
    const rows = await together([
      sources.byIds(unread.slice(0, SOURCES.whole), LIMITS.textBytes),
      sources.byIds(unread.slice(SOURCES.whole), OPENING),
    ])
    for (const { id, speaker, text } of rows.flat()) {
      const source = { id, speaker, wording: this.#read(text) }
      if (text.length < OPENING) runtime.wordings.set(caller.tenant + id, source)
      found.push(source)
    }
    return found
  }

  *#copiesAmong(sources: readonly ComparedMemory[]): Generator<[Prepared, string]> {
    if (sources.length === 0) return
    const here = this.#seen.filter(({ scope }) => isCompatible(scope, this.#call.caller.scope))
    const shownHere = unique(here.flatMap(({ memories }) => memories))

    const notes = keyBy(
      this.#traced.filter((write) => !isReply(write)),
      (write) => this.#wordingOf(write),
    )
    const isNear = new Set([...shownHere, ...this.#traced.map(predecessorOf)])
    const likely = sources.filter(
      ({ id, wording }) => isNear.has(id) || wording.weight >= LEAST_FROM_ELSEWHERE,
    )
    for (const [text, { id }] of copiesAmong([...notes.keys()], likely))
      yield [notes.get(text) as Prepared, id]

    // A reply is compared only with what was shown in its own conversation.
    const latest = new Set(shownHere.slice(0, SOURCES.ofReply))
    const inConversation = sources.filter(({ id }) => latest.has(id))
    for (const reply of this.#traced.filter(isReply).slice(-LATEST_REPLIES)) {
      const said = { speaker: reply.draft.speaker, wording: this.#wordingOf(reply) }
      for (const { id } of repeatedIn(said, inConversation, 'memory')) yield [reply, id]
    }
  }

  /** `turns` are the batch's turns in one thread. */
  async #traceReplies(
    { sources }: Queries,
    turns: readonly [Prepared, ...Prepared[]],
    traceOf: (write: Prepared) => Trace,
  ): Promise<void> {
    if (!turns.some(isReply)) return
    const [{ scope, draft }] = turns
    const bounds = { limit: TURNS_BACK, characters: 4 * OPENING }
    const stored = await sources.lastTurns(scope, draft.thread ?? '', bounds)
    const thread = [
      ...stored
        .toReversed()
        .map(({ id, speaker, text }) => ({ turn: id, speaker, wording: this.#read(text) })),
      ...turns.map((turn) => ({
        turn,
        speaker: turn.draft.speaker,
        wording: this.#wordingOf(turn),
      })),
    ]
    for (const [at, { turn: reply, ...said }] of thread.entries()) {
      if (typeof reply === 'string' || !isReply(reply)) continue
      const earlier = thread.slice(Math.max(0, at - TURNS_BACK), at)
      for (const { turn } of repeatedIn(said, earlier, 'turn')) {
        if (typeof turn === 'string') traceOf(reply).memories.push(turn)
        else traceOf(reply).turns.push(turn)
      }
    }
  }

  #fromOutside(): Prepared[] {
    const fingerprints = unique([
      ...this.#seen.flatMap(({ fingerprint }) => fingerprint || []),
      ...this.#traced.flatMap(({ draft }) => draft.fingerprints ?? []),
    ])
    if (fingerprints.length === 0) return []
    const found = repeatingAny(
      this.#traced.map((write) => this.#wordingOf(write)),
      fingerprints,
    )
    return this.#traced.filter((write) => found.has(this.#wordingOf(write)))
  }

  #wordingOf(write: Prepared): Wording {
    const wording = this.#wordings.get(write) ?? this.#read(write.draft.text)
    this.#wordings.set(write, wording)
    return wording
  }
}

/**
 * The sources that a reply copies or echoes. An assistant reuses its own subjects and phrases, so for its own turns
 * only a copy counts.
 */
function repeatedIn<One extends Omit<ComparedMemory, 'id'>>(
  reply: Omit<ComparedMemory, 'id'>,
  sources: readonly One[],
  kind: 'turn' | 'memory',
): One[] {
  const copied = new Set([...copiesAmong([reply.wording], sources)].map(([, source]) => source))
  return sources.filter(
    (source) =>
      copied.has(source) ||
      (source.speaker !== reply.speaker && echoes(reply.wording, source.wording, kind)),
  )
}

function isReply({ draft }: Prepared): boolean {
  return draft.kind === 'turn' && (draft.capturedFrom ?? draft.speaker) === 'assistant'
}

export function predecessorOf({ correction, draft }: Prepared): string | undefined {
  return correction?.id ?? draft.replaces
}

/** Whether a model wrote the text. That includes an owner's write that passes on a reply or a model's tool call. */
function isTraced(write: Prepared, { oversees }: Caller, inBatch: number): boolean {
  const { draft, origin, correction } = write
  if (correction?.move || isHistory(draft) || (draft.form && draft.form.type !== 'episode'))
    return false
  if (isReply(write)) return true
  if (draft.capturedFrom) return false
  return (
    !oversees || (origin === 'agent' && inBatch === 1 && !correction && draft.ref === undefined)
  )
}
