import { headAt, type Link, link } from '../../model/audit/chain.ts'
import type { EventDraft } from '../../model/audit/event.ts'
import type { LogTables } from '../../storage/audit/audit-log.ts'

/** Links drafts onto the chain, with ids in place of their names. */
export async function appendEvents(
  { events, names }: LogTables,
  drafts: readonly EventDraft[],
): Promise<void> {
  let head = await events.end()
  const links: Link[] = []
  for (const { actor, scope, detail, erasesNames, ...fields } of drafts) {
    const next = link(head, {
      ...fields,
      ...(await names.idsOf(actor, scope)),
      detail: JSON.stringify(detail),
    })
    links.push(next)
    head = headAt(next)
    if (!erasesNames) continue
    await events.append(links.splice(0))
    await names.erase(erasesNames)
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
