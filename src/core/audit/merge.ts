import { headAt, type Link, link } from '../../model/audit/chain.ts'
import { parseDetail, type RuleText } from '../../model/audit/event.ts'
import type { ExportLine } from '../../model/audit/export.ts'
import type { SaltedName } from '../../model/audit/names.ts'
import { unique } from '../../model/collections.ts'
import type { LogTables } from '../../storage/audit/audit-log.ts'

const EVENTS_AT_ONCE = 500

/**
 * Takes into a log the events that it lacks of another copy of itself. If it is only older, it
 * becomes that copy. If it has gone on by itself, they are linked anew after its own.
 */
export class Merge {
  /** How many events were taken, and whether any had to be linked anew. */
  readonly result = { added: 0, relinked: false }
  readonly #log: LogTables
  readonly #names = new Map<string, SaltedName>()
  readonly #rules = new Map<string, RuleText>()
  #waiting: Link[] = []

  constructor(log: LogTables) {
    this.#log = log
  }

  async add(line: ExportLine): Promise<void> {
    if ('name' in line) this.#names.set(line.name.id, line.name)
    if ('rule' in line) this.#rules.set(line.rule.id, line.rule)
    if ('event' in line && this.#waiting.push(line.event) === EVENTS_AT_ONCE) await this.flush()
  }

  async flush(): Promise<void> {
    const { events, names, ruleTexts } = this.#log
    const known = await events.knownIds(this.#waiting.map(({ id }) => id))
    const fresh = this.#waiting.filter(({ id }) => !known.has(id))
    this.#waiting = []
    await events.append(await this.#linked(fresh))
    this.result.added += fresh.length

    // Only the new events bring names, so none comes back that this log has erased.
    for (const id of unique(fresh.flatMap(({ actor, scope }) => [actor, scope]))) {
      const name = this.#names.get(id)
      if (name) await names.insert(name)
    }
    for (const { id, detail } of fresh.filter((event) => event.detail.startsWith('{"ledger"'))) {
      const { names: erased = [], ended = [] } = parseDetail(detail) ?? {}
      const rule = this.#rules.get(id)
      await names.remove(erased)
      await ruleTexts.remove(ended)
      if (rule) await ruleTexts.insert(rule)
    }
  }

  /** The first new event decides. After that a fault is copied as it is, and never mended. */
  async #linked(fresh: readonly Link[]): Promise<readonly Link[]> {
    const [first] = fresh
    let head = await this.#log.events.end()
    if (first && this.result.added === 0 && head.size > 0)
      this.result.relinked = link(head, first).hash !== first.hash
    if (!this.result.relinked) return fresh
    return fresh.map((event) => {
      const next = link(head, event)
      head = headAt(next)
      return next
    })
  }
}
