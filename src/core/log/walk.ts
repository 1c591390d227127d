import type { ChainLink } from '../../model/audit/chain.ts'
import { endOf, type Stretch } from '../../model/audit/stretch.ts'
import type { LogTables } from '../../storage/audit/audit-log.ts'

/** Consecutive events, and the archived stretch that begins with them, if any. */
export interface EventRun {
  stretch?: Stretch | undefined
  events: ChainLink[]
}

/** Yields the events from position `after` (exclusive) to `through` (inclusive), oldest first. */
export async function* walk(
  { events, stretches }: LogTables,
  after = 0,
  through = Infinity,
): AsyncGenerator<EventRun> {
  const archivedTo = (await stretches.end())?.last ?? 0
  let spannedTo = after
  for await (const page of events.pages(after)) {
    let run: EventRun = { events: [] }
    for (const event of page.filter(({ seq }) => seq <= through)) {
      const mayBegin = event.seq > spannedTo && event.seq <= archivedTo
      const stretch = mayBegin ? await stretches.around(event.seq) : undefined
      if (stretch) spannedTo = endOf(stretch)
      if (stretch && stretch.from.size >= after) {
        if (run.events.length > 0) yield run
        run = { stretch, events: [] }
      }
      run.events.push(event)
    }
    if (run.events.length > 0) yield run
    if ((page.at(-1)?.seq ?? 0) > through) return
  }
}
