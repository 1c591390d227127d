import type { ChainLink, Head } from '../../model/audit/chain.ts'
import { headAt, link } from '../../model/audit/chain.ts'
import type { EventDraft } from '../../model/audit/event.ts'
import { idsOf, keyBy } from '../../model/collections.ts'
import { scopeKey } from '../../model/scope.ts'
import { together } from '../../model/together.ts'
import type { LogTables } from '../../storage/audit/audit-log.ts'
import type { Delivered } from '../../storage/audit/deliveries.ts'
import type { QueuedEvent } from '../../storage/memory/outbox.ts'
/** The ids that replace an event's actor and scope in the hash chain. */
export type NameIds = Pick<ChainLink, 'actor' | 'scope'>

/** Equal for the events of one actor in one scope. */
export function callerKey({ actor, scope }: Pick<EventDraft, 'actor' | 'scope'>): string {
  return `${scopeKey(scope)}${actor}`
}

/** Whether appending the event also changes the log's side tables: names or rule texts. */
export function hasSideEffects({ erasesNames, keepsRule, detail }: EventDraft): boolean {
  return (erasesNames ?? keepsRule ?? detail.ended) !== undefined
}

/**
 * The rows for `deliveries`, which indexes by reader which memories were shown. The chain has the same data but no such
 * index. The table is in the log, so that a read writes nothing to the store.
 */
export function deliveriesIn(drafts: readonly EventDraft[]): Delivered[] {
  return drafts.flatMap(({ id, at, actor, scope, detail: { shown, memories = [] } }) =>
    shown ? { id, at, actor, scope, memories, fingerprint: '' } : [],
  )
}

export function toLink(head: Head, draft: EventDraft, ids: NameIds, erased?: string[]): ChainLink {
  const { id, at, action, outcome, role, detail } = draft
  const written = JSON.stringify({ ledger: detail.ledger, ...detail, names: erased })
  return link(head, { id, at, action, outcome, role, ...ids, detail: written })
}

/**
 * Appends drafts to the chain, with ids in place of their names. Idempotent by event id, since another process may
 * already have appended a commit's events. `commit` is the number of the last commit among the drafts.
 */
export async function appendEvents(
  { events, names, ruleTexts, deliveries }: LogTables,
  drafts: readonly EventDraft[],
  commit?: number,
): Promise<{ head: Head; links: Map<EventDraft, ChainLink> }> {
  const [end, known] = await together([
    events.end(),
    events.knownIds(idsOf(drafts)),
    names.lookUp([...keyBy(drafts, callerKey).values()]),
  ])
  let head = end
  const links = new Map<EventDraft, ChainLink>()
  const unwritten: ChainLink[] = []
  const fresh = drafts.filter(({ id }) => !known.has(id))
  deliveries.add(deliveriesIn(fresh))
  for (const draft of fresh) {
    const { erasesNames, keepsRule, detail } = draft
    const ids = await names.idsOf(draft.actor, draft.scope)
    if (erasesNames) events.append(unwritten.splice(0))
    const erased = erasesNames && (await names.goingWith(erasesNames, ids))
    const next = toLink(head, draft, ids, erased)
    links.set(draft, next)
    unwritten.push(next)
    head = headAt(next)
    if (erased) await names.remove(erased)
    if (erasesNames) await deliveries.removeWithin(erasesNames)
    if (detail.ended) await ruleTexts.remove(detail.ended)
    if (keepsRule) await ruleTexts.insert(keepsRule)
  }
  events.append(unwritten, commit)
  return { head, links }
}

export async function appendQueued(log: LogTables, queued: readonly QueuedEvent[]): Promise<void> {
  await appendEvents(
    log,
    queued.map(({ event }) => event),
    queued.at(-1)?.seq,
  )
}
