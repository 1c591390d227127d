import { headAt, type Link, link } from '../../model/audit/chain.ts'
import type { EventDraft } from '../../model/audit/event.ts'
import type { LogTables } from '../../storage/audit/audit-log.ts'
import type { QueuedEvent } from '../../storage/memory/outbox.ts'

/** Links drafts onto the chain, with ids in place of their names. */
export async function appendEvents(
  { events, names, ruleTexts }: LogTables,
  drafts: readonly EventDraft[],
  commit?: number,
): Promise<void> {
  let head = await events.end()
  const links: Link[] = []
  for (const { actor, scope, detail, erasesNames, keepsRule, ...fields } of drafts) {
    const ids = await names.idsOf(actor, scope)
    if (erasesNames) await events.append(links.splice(0))
    const erased = erasesNames && (await names.goingWith(erasesNames, ids))
    const written = JSON.stringify({ ledger: detail.ledger, ...detail, names: erased })
    const next = link(head, { ...fields, ...ids, detail: written })
    links.push(next)
    head = headAt(next)
    if (erased) await names.remove(erased)
    if (detail.ended) await ruleTexts.remove(detail.ended)
    if (keepsRule) await ruleTexts.insert(keepsRule)
  }
  await events.append(links, commit)
}

/** As `appendEvents`, for the events of commits, which another process may have appended already. */
export async function appendOnce(tables: LogTables, queued: readonly QueuedEvent[]): Promise<void> {
  const known = await tables.events.knownIds(queued.map(({ event }) => event.id))
  const drafts = queued.flatMap(({ event }) => (known.has(event.id) ? [] : event))
  await appendEvents(tables, drafts, queued.at(-1)?.seq)
}
