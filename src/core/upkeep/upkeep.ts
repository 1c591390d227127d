import * as z from 'zod'
import { describeFault, verdict } from '../../model/audit/verdict.ts'
import { LIMITS } from '../../model/limits.ts'
import type { NewMark } from '../../model/marks/marks.ts'
import { TEMPERATURES } from '../../model/memory/temperature.ts'
import { isWholeTenant } from '../../model/scope.ts'
import { EARLIEST, type Instant, isoTime, toIso } from '../../model/time.ts'
import { confirmedTime } from '../../model/timekeeping.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import { verifyNewEvents } from '../audit/verify.ts'
import { dropAbandonedSpaces } from '../embedding/spaces.ts'
import { noteOldVersions } from '../facts/old-versions.ts'
import type { Call, Work } from '../gate/call.ts'
import { REPLIES_KEPT } from '../gate/delivery.ts'
import { operation } from '../gate/operation.ts'
import { earlierOfClocks, retain, retentionReport } from '../govern/retention/run.ts'
import { BEHIND_LOG } from '../log/behind.ts'
import { addMarks } from '../marks/marking.ts'
import { signed } from '../marks/signed.ts'
import { finishErasure, scrubbing } from '../scrub/scrub.ts'
import { planDecay } from './decay.ts'

const input = z.strictObject({
  /** Only show what would be done. */
  dryRun: z.boolean().default(false),
  /** Set for scheduled runs. Nobody has checked the clock, so a forward jump is trusted only once it has persisted. */
  unattended: z.boolean().default(false),
})
export type UpkeepOptions = z.input<typeof input>

const chores = z.object({
  decay: z.object({
    /** Of all memories within the scope, whatever their standing. */
    temperatures: z.record(z.enum(TEMPERATURES), z.int()),
    archived: z.int(),
    /** How many weak memories were not archived, because they are still needed, recently saved or already out of use. */
    spared: z.int(),
    /** The ids of the first 100 archived memories. */
    ids: z.array(z.string()),
  }),
  retention: retentionReport.omit({
    id: true,
    at: true,
    scrubbed: true,
    remains: true,
    dryRun: true,
  }),
  /** How many items have left the review queue with no verdict, since the last upkeep. */
  review: z.object({ expired: z.int() }),
})
type Chores = z.output<typeof chores>

const report = z.object({
  ok: z.boolean(),
  /** Set if the audit log fails verification, or the store is behind it. Nothing else is done then. */
  alarm: z.string().optional(),
  at: isoTime,
  audit: verdict,
  ...chores.partial().shape,
  ...scrubbing.partial().shape,
  dryRun: z.boolean(),
})
export type UpkeepReport = z.output<typeof report>

export const upkeep = operation({
  name: 'upkeep',
  summary: 'Verify the log, and apply retention and decay',
  permission: 'govern',
  despiteLog: true,
  input,
  output: report,
  async run({ dryRun, unattended }, call) {
    const audit = await verifyNewEvents(call)
    const found = { ok: audit.ok, at: toIso(call.present.clock), audit, dryRun }
    if (!audit.ok) return { ...found, alarm: describeFault(audit) }

    await call.ledger.catchUp(call.caller.tenant)
    if (await call.read(async ({ state }) => state.isBehind))
      return { ...found, ok: false, alarm: BEHIND_LOG }
    const since = await lastUpkeep(call)
    const work: Work<Chores> = (tables) => {
      const isBelieved = !unattended || call.runtime.hasOwnClock
      const confirmed = isBelieved ? Infinity : confirmedTime(tables.state.timekeeping)
      const asOf = Math.min(earlierOfClocks(call), confirmed)
      return doChores(call, tables, { since, asOf, dryRun })
    }
    if (dryRun) return { ...found, ...(await call.read(work)) }
    const done = await call.commitToLedger(work)
    return { ...found, ...done, ...(await finishErasure(call)) }
  },
})

export function lastUpkeep(
  { runtime, caller }: Pick<Call, 'runtime' | 'caller'>,
  actor?: string,
): Promise<Instant> {
  const filter = {
    actor,
    scope: caller.scope,
    action: upkeep.name,
    refused: false,
    lacking: 'dryRun',
  } as const
  return runtime.log.read(caller.tenant, async ({ events }) => {
    const [last] = await events.search(filter, undefined, 1)
    return last?.at ?? EARLIEST
  })
}

async function doChores(
  call: Call,
  tables: Tables,
  { since, asOf, dryRun }: { since: Instant; asOf: Instant; dryRun: boolean },
): Promise<Chores> {
  const { caller } = call
  const retention = chores.shape.retention.parse(await retain(call, tables, { asOf, dryRun }))
  const { temperatures, weak, spared } = await planDecay(call, tables, asOf)
  if (!dryRun && weak.length > 0) {
    const made = {
      type: 'decay',
      ...signed(call, call.now),
    } as const
    await addMarks(
      tables,
      weak.map((memory): NewMark => ({ ...made, memory })),
    )
    call.recordApart({ how: 'decay', memories: weak })
  }
  if (!dryRun) await tables.replies.removeBefore(asOf - REPLIES_KEPT)
  if (!dryRun && isWholeTenant(caller.scope)) {
    await dropAbandonedSpaces(tables, asOf)
    await noteOldVersions(tables)
  }
  const shelves = await tables.shelves.idsWithin(caller.scope)
  return {
    decay: { temperatures, archived: weak.length, spared, ids: weak.slice(0, LIMITS.relatives) },
    retention,
    review: {
      expired: await tables.marks.expired(shelves, { from: since, until: call.present.clock }),
    },
  }
}
