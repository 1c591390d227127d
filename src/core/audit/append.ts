import { headAt, type Link, link } from '../../model/audit/chain.ts'
import type { EventDraft } from '../../model/audit/event.ts'
import type { LogTables } from '../../storage/audit/audit-log.ts'

/** Links drafts onto the chain, with ids in place of their names. */
export async function appendEvents(
  { events, names, ruleTexts }: LogTables,
  drafts: readonly EventDraft[],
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
  await events.append(links)
}

/** As `appendEvents`, for drafts that another process may have appended already. */
export async function appendOnce(tables: LogTables, drafts: readonly EventDraft[]): Promise<void> {
  const known = await tables.events.knownIds(drafts.map(({ id }) => id))
  await appendEvents(
    tables,
    drafts.filter(({ id }) => !known.has(id)),
  )
}
