import { chunks, groupBy } from '../../model/collections.ts'
import { LIMITS } from '../../model/limits.ts'
import { counts } from '../../model/marks/marks.ts'
import {
  isWeak,
  TEMPERATURES,
  type Temperature,
  temperatureOf,
} from '../../model/memory/temperature.ts'
import { stands } from '../../model/standing/standing.ts'
import { DAY, type Instant } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { unarchived } from '../govern/retention/run.ts'
import { assess } from '../lookup/standing-inputs.ts'
import { knownTimeAt } from '../runtime/tenant-clock.ts'

/** Memories saved or revalidated within this period never decay, however long ago they were observed. */
const GRACE = 30 * DAY

export interface Decay {
  /** Of all memories within the scope, whatever their standing. */
  temperatures: Record<Temperature, number>
  /** The ids of those that are to be archived. */
  weak: string[]
  spared: number
}

export async function planDecay(call: Call, tables: Tables, now: Instant): Promise<Decay> {
  const shelves = await tables.shelves.idsWithin(call.caller.scope)
  const all = await tables.selections.agesOf({ by: 'id', ids: shelves })
  const grouped = groupBy(all, (memory) => temperatureOf(memory, now))
  const counted = TEMPERATURES.map((one) => [one, grouped.get(one)?.length ?? 0])
  const spent = all.filter((memory) => isWeak(memory, now)).map(({ id }) => id)
  const weak: string[] = []
  let spared = 0
  for (const some of chunks(spent, LIMITS.pageItems)) {
    const kept = await unarchived(tables, some, call.now)
    const going = await dispensable(call, tables, kept, now)
    weak.push(...going)
    spared += kept.length - going.length
  }
  return { temperatures: Object.fromEntries(counted), weak, spared }
}

/** The memories that may decay: in use, past the grace period, without claims, and not cited or depended on. */
async function dispensable(
  call: Call,
  tables: Tables,
  ids: readonly string[],
  now: Instant,
): Promise<string[]> {
  const graceFrom = await knownTimeAt(tables, now - GRACE)
  const links = (await tables.marks.find('other', ids)).filter(
    (mark) => mark.type === 'depends_on' && counts(mark, call.now),
  )
  const looks = (await tables.marks.find('memory', ids)).filter(
    ({ type, at }) => type === 'revalidation' && at > graceFrom,
  )
  const needed = new Set([
    ...(await tables.citations.findStated('cited', ids)).map(({ cited }) => cited),
    ...links.map(({ other }) => other),
    ...looks.map(({ memory }) => memory),
  ])
  const { access } = call
  const idle = (await tables.memories.outlines('id', ids)).filter(
    (memory) =>
      memory.claimCount === 0 &&
      memory.recordedAt <= graceFrom &&
      !needed.has(memory.id) &&
      !access.firstOn(access.denials('write'), memory),
  )
  const assessment = await assess(call, tables, idle, call.present)
  return idle.filter((memory) => stands(assessment.statusOf(memory).standing)).map(({ id }) => id)
}
