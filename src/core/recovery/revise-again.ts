import type { Head } from '../../model/audit/chain.ts'
import { parseDetail } from '../../model/audit/event.ts'
import type { MarkRevision, Revision } from '../../model/audit/revision.ts'
import { keyBy, unique } from '../../model/collections.ts'
import type { Keys } from '../../model/keys/keys.ts'
import { isVoiding, type Mark } from '../../model/marks/marks.ts'
import type { LogTables } from '../../storage/audit/audit-log.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { WriterName } from '../../storage/memory/writers.ts'
import { addMarks } from '../marks/marking.ts'
import { catchUpTime } from '../runtime/tenant-clock.ts'
import { followAgain } from './followings.ts'
import { authorsSince } from './judge-again.ts'

/** A revision with its event's id and, unless that name is erased, its actor. */
export type Logged<Kind = Revision> = Kind & {
  event: string
  actor: string | undefined
  /** For an outcome, the author of its memory, if that memory was written after the log head. */
  author?: WriterName | undefined
}

/** The revisions after a store's log head, oldest first. All revisions, if the log does not contain that head. */
export async function revisionsSince(log: LogTables, logHead: Head): Promise<Logged[]> {
  const { events, names } = log
  const start = (await events.includes(logHead)) ? logHead.size : 0
  const found: { id: string; actor: string; scope: string; revisions: Revision[] }[] = []
  for await (const event of events.matching({ scope: {}, having: 'revisions' }, start))
    found.push({ ...event, revisions: parseDetail(event.detail)?.revisions ?? [] })
  const named = keyBy(await names.usedBy(found), ({ id }) => id)
  const signed = found.flatMap(({ id, actor, revisions }) =>
    revisions.map((revision) => ({ ...revision, event: id, actor: named.get(actor)?.actor })),
  )
  const judged = signed.flatMap((one) => (one.type === 'outcome' && one.memory) || [])
  const authors = await authorsSince(log, start, new Set(judged))
  return signed.map((one) =>
    one.type === 'outcome' ? { ...one, author: authors.get(one.memory ?? '') } : one,
  )
}

/**
 * Replays revisions on the memories that the store has, and returns how many memories changed. Idempotent: revisions
 * that are already applied are skipped.
 */
export async function reviseAgain(
  tables: Tables,
  logged: readonly Logged[],
  keys: Keys,
): Promise<number> {
  // Skip outbox events that are already logged, or a backup's stale outbox would override later revisions.
  const known = new Set(logged.map(({ event }) => event))
  const queued = (await tables.outbox.all()).flatMap(({ event: { id, actor, detail } }) =>
    known.has(id)
      ? []
      : (detail.revisions ?? []).map((revision) => ({ ...revision, event: id, actor })),
  )
  const listed = [...logged, ...queued]
  for (const { memory, other, at } of listed.filter((one) => one.type === 'cut'))
    await tables.citations.cut({ citing: memory, cited: other }, at)

  const all = listed.filter((one) => one.type !== 'outcome' && one.type !== 'cut')
  // Only each mark's latest revision counts, so a mark that was made and then lifted is not replayed.
  const marks = [
    ...keyBy(
      all.filter((one) => one.type !== 'follow'),
      identityOf,
    ).values(),
  ]
  const voided = new Set(
    marks.flatMap((one) => (isVoiding(one) && !one.reason && !one.lifted ? one.memory : [])),
  )
  const follows = all
    .filter((one) => one.type === 'follow')
    .filter(({ other }) => !voided.has(other))
  // Skip a move to a wider scope: the original is still true, unless the moved copy was revised later.
  const revised = new Set(all.map(({ memory }) => memory))
  const takings = marks.filter(({ widens, other = '' }) => !widens || revised.has(other))
  for (const { at } of all) catchUpTime(tables.state, at)
  for (const { lifted } of marks) if (lifted) catchUpTime(tables.state, lifted.at)
  const changed = [
    ...(await markAgain(tables, takings)),
    ...(await liftAgain(tables, marks)),
    ...(await followAgain(tables, follows, keys)),
  ]
  return unique(changed).length
}

function identityOf({ type, memory, other, at, reason }: Omit<MarkRevision, 'lifted'>): string {
  return [type, memory, other, at, reason].join()
}

/** The unlifted marks on these revisions' memories, keyed by `identityOf`. */
async function unlifted(
  tables: Tables,
  revisions: readonly MarkRevision[],
): Promise<Map<string, Mark>> {
  const stored = await tables.marks.find('memory', unique(revisions.map(({ memory }) => memory)))
  return keyBy(
    stored.filter(({ lifted }) => !lifted),
    (mark) => identityOf({ ...mark, reason: mark.question?.reason }),
  )
}

async function markAgain(
  tables: Tables,
  revisions: readonly Logged<MarkRevision>[],
): Promise<string[]> {
  const made = revisions.filter(({ lifted }) => !lifted)
  const stored = await unlifted(tables, made)
  const ids = unique(made.flatMap(({ memory, other = memory }) => [memory, other]))
  const present = new Set((await tables.memories.filings('id', ids)).map(({ id }) => id))
  // A kept duplicate, and a replacement for some readers, last only as long as the other memory.
  const lacksOther = ({ type, partial, other = '' }: MarkRevision): boolean =>
    (type === 'duplicate' || partial === true) && !present.has(other)
  const due = made.filter(
    (one) => present.has(one.memory) && !lacksOther(one) && !stored.has(identityOf(one)),
  )
  await addMarks(
    tables,
    due.map(({ event: _, ...mark }) => mark),
  )
  return due.map(({ memory }) => memory)
}

async function liftAgain(
  tables: Tables,
  revisions: readonly Logged<MarkRevision>[],
): Promise<string[]> {
  const stored = await unlifted(tables, revisions)
  const freed: string[] = []
  for (const { lifted, actor, ...revision } of revisions) {
    const mark = stored.get(identityOf(revision))
    if (!mark || !lifted) continue
    await tables.marks.lift([mark], { ...lifted, actor })
    freed.push(mark.memory)
  }
  return freed
}
