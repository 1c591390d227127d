import { DAY, type Instant, toIso } from '../../model/time.ts'
import { isBehindTenant, type Setback } from '../../model/timekeeping.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { CheckResult } from '../../storage/sql/database.ts'
import type { Call } from '../gate/call.ts'

/** A setback needs no repair, so it fails the check only for long enough to be noticed. */
const NOTICED_WITHIN = 7 * DAY
const IDS_NAMED = 20

/** The doctor's check of this process's clock against the tenant's commits. */
export function checkClock(call: Call): Promise<CheckResult> {
  return call.read(async (tables) => {
    const { clock } = call.present
    const shown = call.runtime.clock()
    if (isBehindTenant(shown, clock)) {
      const cause = `The clock shows ${toIso(shown)}, but there is a commit of ${toIso(clock)}.`
      return {
        ok: false,
        detail: `${cause} New memories are dated from that commit. Set the clock.`,
      }
    }
    const { setbacks } = tables.state.timekeeping
    const setback = setbacks.findLast(({ until }) => clock < until)
    if (!setback) return { ok: true, detail: 'Nothing was recorded in the future.' }
    return {
      ok: clock - setback.foundAt >= NOTICED_WITHIN,
      detail: await describe(call, tables, setback, clock),
    }
  })
}

async function describe(
  { caller }: Call,
  { shelves, selections }: Tables,
  { until }: Setback,
  clock: Instant,
): Promise<string> {
  const ids = await selections.recordedIn(await shelves.idsWithin(caller.scope), {
    after: clock,
    until,
  })
  const more = ids.length > IDS_NAMED ? `, and ${ids.length - IDS_NAMED} more` : ''
  return [
    `A clock was ahead, and commits were recorded in the future, up to ${toIso(until)}.`,
    ids.length > 0 &&
      `These memories, written then or since, have such a recordedAt: ${ids.slice(0, IDS_NAMED).join(', ')}${more}.`,
    'They hold as usual. New dates, expiry and retention go by the clock again.',
  ]
    .filter(Boolean)
    .join(' ')
}
