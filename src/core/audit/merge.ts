import { type ChainLink, headAt, link } from '../../model/audit/chain.ts'
import { parseDetail, type RuleText } from '../../model/audit/event.ts'
import type { ExportLine } from '../../model/audit/export.ts'
import type { SaltedName } from '../../model/audit/names.ts'
import {
  countersigned,
  cutAfter,
  endOf,
  haveSameEnd,
  isSignedBy,
  passesThrough,
  type Stretch,
  spans,
} from '../../model/audit/stretch.ts'
import { idsOf, unique } from '../../model/collections.ts'
import type { Keys } from '../../model/keys/keys.ts'
import type { Instant } from '../../model/time.ts'
import type { LogTables } from '../../storage/audit/audit-log.ts'

const EVENTS_AT_ONCE = 500

export interface Merged {
  /** The time of the other copy's last event, if that copy had any new events. */
  until: Instant | undefined
  /** Whether any of this log's own events had to be relinked. */
  relinked: boolean
}

/**
 * Merges another copy of an audit log into this one. If this log has diverged, as it does with any call, its own
 * later events are relinked after the other copy's. So no event is lost, and the other copy's checkpoints stay valid.
 */
export class Merge {
  readonly #log: LogTables
  readonly #keys: Keys
  readonly #names = new Map<string, SaltedName>()
  readonly #rules = new Map<string, RuleText>()
  #waiting: ChainLink[] = []
  /** This log's own events since the two diverged. Undefined until the other copy supplies a new event. */
  #tail: ChainLink[] | undefined
  #until: Instant | undefined
  /** The last processed event of the other copy. */
  #last: ChainLink | undefined
  /** The positions of the `kept` events of the latest merged stretch. */
  #awaited = new Set<number>()

  constructor(log: LogTables, keys: Keys) {
    this.#keys = keys
    this.#log = log
  }

  async add(line: ExportLine): Promise<void> {
    if ('name' in line) this.#names.set(line.name.id, line.name)
    if ('rule' in line) this.#rules.set(line.rule.id, line.rule)
    if ('stretch' in line) await this.#takeStretch(line.stretch)
    if ('event' in line && this.#waiting.push(line.event) === EVENTS_AT_ONCE) await this.#flush()
  }

  async finish(): Promise<Merged> {
    await this.#flush()
    this.#awaited.clear()
    const own = await this.#unknown(this.#tail ?? [])
    let head = await this.#log.events.head()
    const relinked = own.map((event) => {
      const next = link(head, event)
      head = headAt(next)
      return next
    })
    await this.#append(relinked)
    return { until: this.#until, relinked: relinked.length > 0 }
  }

  async #flush(): Promise<void> {
    const waiting = this.#waiting
    const before = this.#last
    this.#waiting = []
    this.#last = waiting.at(-1) ?? before
    const [first] = await this.#unknown(waiting)
    if (!first) return
    this.#until = waiting.at(-1)?.at
    await this.#partAfter(waiting[waiting.indexOf(first) - 1] ?? before)
    await this.#append(await this.#unknown(waiting))
  }

  async #unknown(events: readonly ChainLink[]): Promise<ChainLink[]> {
    const known = await this.#log.events.knownIds(idsOf(events))
    const { stretches } = this.#log
    const unknown: ChainLink[] = []
    let around: Stretch | undefined
    const archivedTo = (await stretches.end())?.last ?? 0
    for (const event of events.filter(({ id }) => !known.has(id))) {
      if (event.seq <= archivedTo && !(around && spans(around, event.seq)))
        around = await stretches.around(event.seq)
      const isArchived = around && passesThrough(around, headAt(event))
      if (!isArchived || this.#awaited.has(event.seq)) unknown.push(event)
    }
    return unknown
  }

  /** Adds a stretch of the other copy, if this log lacks the archived events. Only its `kept` events will follow. */
  async #takeStretch(stretch: Stretch): Promise<void> {
    await this.#flush()
    const { events, stretches } = this.#log
    const end = await events.at(endOf(stretch))
    const own = end ? undefined : await stretches.around(endOf(stretch))
    if (end ? passesThrough(stretch, headAt(end)) : own && haveSameEnd(stretch, own)) return

    await this.#partAfter(this.#last)
    const { signers, publicKeys } = this.#keys
    const isOwn = publicKeys.some((key) => isSignedBy(stretch, [key]))
    await stretches.add(isOwn ? countersigned(stretch, signers) : stretch)
    this.#awaited = new Set(stretch.kept.map(([seq]) => seq))
  }

  /**
   * Detaches this log's own events after the last shared event, once. Archived reads among them cannot be relinked,
   * and remain only in their archive.
   */
  async #partAfter(shared: ChainLink | undefined): Promise<void> {
    if (this.#tail) return
    const { events, stretches } = this.#log
    const position = (shared?.seq ?? 0) + 1
    const own = await stretches.around(position)
    this.#tail = await events.detach(position)
    if (!own) return
    await stretches.removeFrom(position)
    if (!shared || !spans(own, shared.seq)) return
    await stretches.add(countersigned(cutAfter(own, shared), this.#keys.signers))
    if (!(await events.at(shared.seq))) events.append([shared])
  }

  /** Names and rule texts are added only with a new event, and removed again by the event that erased them. */
  async #append(fresh: readonly ChainLink[]): Promise<void> {
    const { events, names, ruleTexts } = this.#log
    events.append(fresh)
    for (const id of unique(fresh.flatMap(({ actor, scope }) => [actor, scope]))) {
      const name = this.#names.get(id)
      if (name) names.insert(name)
    }
    for (const { id, detail } of fresh) {
      const { names: erased, ended } = parseDetail(detail) ?? {}
      const rule = this.#rules.get(id)
      if (erased) await names.remove(erased)
      if (ended) await ruleTexts.remove(ended)
      if (rule) await ruleTexts.insert(rule)
    }
  }
}
