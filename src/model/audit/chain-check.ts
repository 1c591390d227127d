import { type ChainLink, genesis, type Head, hashAfter, headAt } from './chain.ts'
import { digestOfLink, endOf, isSignedBy, passesThrough, type Stretch, spans } from './stretch.ts'
import type { Fault, Verdict } from './verdict.ts'

/** What a chain is checked against. */
export interface Expectation {
  tenant: string
  /** Where the check begins. Default: the genesis. */
  start?: Head | undefined
  /** The log's own record of where it ends. */
  head: Head
  /** The store's record of a head that the log once had. */
  logHead?: Head | undefined
  /** A head that the log once had, according to a checkpoint. */
  checkpoint?: Head | undefined
  /** The public keys that must all have signed each stretch. Default: any one key. */
  keys?: readonly string[] | undefined
  /** The ids of names that do not match their commitments. */
  forgedNames: ReadonlySet<string>
}

/** Verifies a chain event by event, and reports the first position at which it is wrong. */
export class ChainCheck {
  readonly #expected: Expectation
  #reached: Head
  #size: number
  #archived = 0
  /** The current stretch's kept events that have not been seen yet, in reverse order. */
  #awaited: Stretch['kept'] = []
  #failure: { fault: Fault; at: number } | undefined

  constructor(expected: Expectation) {
    this.#expected = expected
    this.#reached = expected.start ?? genesis(expected.tenant)
    this.#size = this.#reached.size
  }

  add(event: ChainLink): void {
    this.#size++
    const fault = this.#brokenLink(event) ?? this.#disagreement(event)
    if (fault) this.fail(fault)
    this.#awaited.pop()
    this.#reached = headAt(event)
  }

  /** Call this before adding the events that the stretch keeps in the log. */
  addStretch(stretch: Stretch): void {
    const { tenant, keys = [], logHead, checkpoint } = this.#expected
    const archived = endOf(stretch) - stretch.from.size - stretch.kept.length
    this.#size += archived
    this.#archived += archived

    if (this.#awaited.length > 0 || stretch.from.size !== this.#reached.size) this.fail('missing')
    const continues = stretch.tenant === tenant && stretch.from.hash === this.#reached.hash
    if (!continues || !isSignedBy(stretch, keys)) this.fail('altered')
    const misses = (head: Head): boolean =>
      spans(stretch, head.size) && !passesThrough(stretch, head)
    if (logHead && misses(logHead)) this.fail('behind', logHead.size)
    if (checkpoint && misses(checkpoint)) this.fail('rewritten', checkpoint.size)
    this.#awaited = stretch.kept.toReversed()
  }

  /** Only the first fault counts. */
  fail(fault: Fault, at = this.#next()): void {
    this.#failure ??= { fault, at }
  }

  verdict(): Verdict {
    const { head, logHead, checkpoint } = this.#expected
    const reached = this.#reached.size
    if (reached < Math.max(head.size, checkpoint?.size ?? 0)) this.fail('cut')
    if (reached < (logHead?.size ?? 0)) this.fail('behind')
    if (this.#awaited.length > 0) this.fail('cut')

    const archived = this.#archived > 0 && { archived: this.#archived }
    const found = { size: this.#size, ...archived, anchored: logHead !== undefined }
    if (!this.#failure) return { ok: true, ...found }
    const { fault, at } = this.#failure
    return { ok: false, ...found, fault, ...(fault !== 'signature' && { at }) }
  }

  /** The position of the event that must come next. */
  #next(): number {
    return this.#awaited.at(-1)?.[0] ?? this.#reached.size + 1
  }

  #brokenLink(event: ChainLink): Fault | undefined {
    if (event.seq !== this.#next()) return 'missing'
    const digest = this.#awaited.at(-1)?.[1]
    const isIntact = digest
      ? digest === digestOfLink(event)
      : event.hash === hashAfter(this.#reached, event)
    return isIntact ? undefined : 'altered'
  }

  #disagreement(event: ChainLink): Fault | undefined {
    const { head, logHead, checkpoint, forgedNames } = this.#expected
    const contradicts = (known?: Head): boolean =>
      event.seq === known?.size && event.hash !== known.hash
    if (event.seq > head.size || contradicts(head)) return 'altered'
    if (contradicts(logHead)) return 'behind'
    if (contradicts(checkpoint)) return 'rewritten'
    if (forgedNames.has(event.actor) || forgedNames.has(event.scope)) return 'renamed'
    return undefined
  }
}
