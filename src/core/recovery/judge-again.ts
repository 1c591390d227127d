import { parseDetail, storedBy } from '../../model/audit/event.ts'
import type { Revision, TrustRevision } from '../../model/audit/revision.ts'
import { groupBy, keyBy } from '../../model/collections.ts'
import { noBurst } from '../../model/screening/flood.ts'
import { type Outcome, trustOf } from '../../model/trust/score.ts'
import type { Writer } from '../../model/trust/writer.ts'
import type { LogTables } from '../../storage/audit/audit-log.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { WriterName } from '../../storage/memory/writers.ts'
import type { LedgerEntry } from '../log/entries.ts'

type Authored<Kind = Revision> = Kind & { author?: WriterName | undefined }

/** Who wrote each of these memories after a position in the log, unless that name is erased. */
export async function authorsSince(
  { events, names }: LogTables,
  position: number,
  memories: ReadonlySet<string>,
): Promise<Map<string, WriterName>> {
  const authors = new Map<string, WriterName>()
  if (memories.size === 0) return authors
  for await (const event of events.matching({ scope: {}, having: 'commitments' }, position)) {
    const stored = storedBy(parseDetail(event.detail)).filter((id) => memories.has(id))
    if (stored.length === 0) continue
    const named = keyBy(await names.usedBy([event]), ({ id }) => id)
    const [actor, scope] = [named.get(event.actor)?.actor, named.get(event.scope)?.scope]
    if (actor && scope) for (const id of stored) authors.set(id, { actor, user: scope.user })
  }
  return authors
}

/**
 * Adds the outcomes that the store lacks, so that an old backup does not unblock a writer. Call it after replaying
 * `entries`, since an erased writer's name may have been used again.
 */
export async function judgeAgain(
  tables: Tables,
  revisions: readonly Authored[],
  entries: readonly LedgerEntry[],
): Promise<void> {
  const erased = new Set(entries.flatMap(({ writers = [] }) => writers))
  const judged = revisions.filter((one) => one.type === 'outcome')
  const byWriter = groupBy(
    judged.filter(({ writer }) => !erased.has(writer)),
    ({ writer }) => writer,
  )
  const known = keyBy(await tables.writers.byIds([...byWriter.keys()]), ({ id }) => id)
  for (const [id, logged] of byWriter) {
    const writer = known.get(id) ?? (await lostWriter(tables, logged))
    if (!writer) continue
    const stored = await tables.outcomes.of(id)
    const present = new Set(stored.map(identityOf))
    const newest = stored.at(-1)?.at ?? 0
    const due = logged
      .map(
        ({ outcome, at, memory, relayed, writes }): Outcome => ({
          type: outcome,
          at,
          memory,
          relayed,
          writes,
        }),
      )
      .filter((outcome) => outcome.at >= newest && !present.has(identityOf(outcome)))
    const last = due.at(-1)
    if (!last) continue
    for (const outcome of due)
      await tables.outcomes.insert(writer, ++tables.state.lastTrust, outcome)
    const { status } = trustOf(writer.firstSeen, [...stored, ...due], last.at).trust
    tables.writers.save([{ ...writer, status, writes: Math.max(writer.writes, last.writes) }])
  }
}

/** Recreates a writer whose row was lost too. Its name is in the log only as the author of a memory. */
async function lostWriter(
  { writers, state }: Tables,
  logged: readonly Authored<TrustRevision>[],
): Promise<Writer | undefined> {
  const first = logged.find(({ author }) => author)
  if (!first?.author || (await writers.named(first.author))) return undefined
  const { author, writer: id, firstSeen, at } = first
  const record = { firstSeen, writes: 0, burst: noBurst(at) }
  return { ...author, ...record, id, seq: ++state.lastTrust, status: 'trusted' }
}

function identityOf({ type, memory, at }: Outcome): string {
  return [type, memory, at].join()
}
