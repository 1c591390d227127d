import { genesis, type Head, headAt } from '../../model/audit/chain.ts'
import { ChainCheck, type Expectation } from '../../model/audit/chain-check.ts'
import { parseDetail, type Verification } from '../../model/audit/event.ts'
import { nameId } from '../../model/audit/names.ts'
import { endOf } from '../../model/audit/stretch.ts'
import type { Verdict } from '../../model/audit/verdict.ts'
import type { Keys } from '../../model/keys/keys.ts'
import { mapPaced } from '../../model/pace.ts'
import type { AuditLog, LogTables } from '../../storage/audit/audit-log.ts'
import { walk } from './walk.ts'

/** A check of the new events reads again as many older ones, and this many more, so that it gains on the log. */
const RECHECKED = 10_000

export type Evidence = Pick<Expectation, 'logHead' | 'checkpoint' | 'keys'>

/** What a store can hold its log to. A new one, which has seen no log, has nothing. */
export function evidenceOf(logHead: Head, keys: Keys): Evidence {
  return logHead.size > 0 ? { logHead, keys: [keys.signer.key] } : {}
}

/** Follows a tenant's chain from its first event. It needs no store. */
export function checkLog(log: AuditLog, tenant: string, evidence: Evidence = {}): Promise<Verdict> {
  return log.read(tenant, (tables) => checkAll(tables, { tenant, ...evidence }))
}

/**
 * Checks the events since the last verification, and the next few of the older ones, so that in time
 * an edit anywhere shows. If the last one failed, or this one does, it checks them all.
 */
export function checkNewEvents(
  log: AuditLog,
  tenant: string,
  evidence: Evidence,
): Promise<Verdict & Pick<Verification, 'recheckedTo'>> {
  return log.read(tenant, async (tables) => {
    const known = { tenant, ...evidence }
    const [event] = await tables.events.search({ scope: {}, having: 'verified' }, undefined, 1)
    const last = event && parseDetail(event.detail)?.verified
    const isAnchored = !known.logHead || (await tables.events.includes(known.logHead))
    if (!last?.ok || last.size <= RECHECKED || !isAnchored) return checkAll(tables, known)

    const head = await tables.events.head()
    const step = RECHECKED + head.size - last.size
    const from = last.recheckedTo && last.recheckedTo < last.size ? last.recheckedTo : 0
    const [verified, oldStart, oldEnd] = [
      await headBefore(tables, tenant, last.size),
      await headBefore(tables, tenant, from),
      await headBefore(tables, tenant, Math.min(from + step, last.size)),
    ]
    const fresh = await follow(tables, { ...known, start: verified, head })
    // A deleted event must not pass for the genesis, which would leave nothing to read.
    const isFound = oldEnd.size > oldStart.size
    const again = { tenant, keys: known.keys, start: oldStart, head: oldEnd }
    const isIntact = fresh.ok && isFound && (await follow(tables, again, oldEnd.size)).ok
    if (!isIntact) return checkAll(tables, known)

    const checked = head.size - verified.size + oldEnd.size - oldStart.size
    const recheckedTo = oldEnd.size < verified.size ? oldEnd.size : 0
    return { ok: true, size: fresh.size, checked, anchored: fresh.anchored, recheckedTo }
  })
}

async function checkAll(tables: LogTables, known: Evidence & { tenant: string }): Promise<Verdict> {
  return follow(tables, { ...known, head: await tables.events.head() })
}

async function follow(
  tables: LogTables,
  expected: Omit<Expectation, 'forgedNames'>,
  through?: number,
): Promise<Verdict> {
  const forgedNames = new Set<string>()
  const check = new ChainCheck({ ...expected, forgedNames })
  for await (const { stretch, events } of walk(tables, expected.start?.size, through)) {
    await mapPaced(await tables.names.usedBy(events), (name) => {
      if (name.id !== nameId(name.salt, name)) forgedNames.add(name.id)
    })
    if (stretch) check.addStretch(stretch)
    await mapPaced(events, (event) => check.add(event))
  }
  return check.verdict()
}

/** The last place, up to a position, at which a check can begin or end. It cannot within a stretch. */
async function headBefore(tables: LogTables, tenant: string, position: number): Promise<Head> {
  const stretch = await tables.stretches.around(position)
  if (stretch && endOf(stretch) > position) return stretch.from
  const event = await tables.events.at(position)
  return event ? headAt(event) : genesis(tenant)
}
