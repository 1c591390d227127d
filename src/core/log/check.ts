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

/** Each check rereads as many old events as there are new ones, plus this many, so that it gains on a growing log. */
const RECHECKED = 10_000

export type Evidence = Pick<Expectation, 'logHead' | 'checkpoint' | 'keys'>

/** What a store can check its log against. A new store, which has seen no log, has no evidence. */
export function evidenceOf(logHead: Head, keys: Keys): Evidence {
  return logHead.size > 0 ? { logHead, keys: [keys.signer.key] } : {}
}

/** Verifies a tenant's whole chain. It needs no store. */
export function checkLog(log: AuditLog, tenant: string, evidence: Evidence = {}): Promise<Verdict> {
  return log.read(tenant, (tables) => checkAll(tables, { tenant, ...evidence }))
}

/**
 * Verifies the events since the last verification, plus a rotating window of older ones, so that an edit anywhere is
 * eventually found. If the last verification or this one fails, it verifies the whole chain.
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
    // `headBefore` returns the genesis for a deleted event, and an empty range must not pass as intact.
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

/** The last head, at or before `position`, where a check can begin or end: never inside an archived stretch. */
async function headBefore(tables: LogTables, tenant: string, position: number): Promise<Head> {
  const stretch = await tables.stretches.around(position)
  if (stretch && endOf(stretch) > position) return stretch.from
  const event = await tables.events.at(position)
  return event ? headAt(event) : genesis(tenant)
}
