import { keyBy } from '../../model/collections.ts'
import { toItem } from '../../model/memory.ts'
import type { Status } from '../../model/standing/standing.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import type { Call } from '../gate/call.ts'
import { outlinesInReach } from '../read/lookup.ts'
import { disclose } from '../read/present.ts'
import { relativesOf } from '../read/relatives.ts'
import type { RecalledItem } from './bundle.ts'
import type { Hit, Search } from './search.ts'

/** The challenges beside a memory are few and short, so that they cannot crowd it out. */
const MOST_CHALLENGES = 2
const CHALLENGE_TOKENS = 80

/** Loads the hits whole, each contested one with its challenges. */
export async function itemsOf(
  call: Call,
  tables: Tables,
  hits: readonly Hit[],
  { clearance, moment }: Search,
): Promise<RecalledItem[]> {
  const stored = await tables.memories.bySeqs(hits.map(({ memory }) => memory.seq))
  const statuses = await disclose(
    call,
    tables,
    hits.map(({ status }) => status),
  )
  const challengersOf = ({ challenges }: Hit): string[] => challenges.flatMap((c) => c.other ?? [])
  const seen = await outlinesInReach(tables, clearance, hits.flatMap(challengersOf))
  const beside = hits.map((hit) =>
    challengersOf(hit)
      .flatMap((id) => seen.get(id) ?? [])
      .slice(0, MOST_CHALLENGES),
  )
  const shown = await relativesOf(call, tables, beside.flat(), { moment, tokens: CHALLENGE_TOKENS })
  const byId = keyBy(shown, ({ id }) => id)

  return stored.map(({ memory }, at) => {
    const { score, broughtBy } = hits[at] as Hit
    const challenges = (beside[at] ?? []).flatMap(({ id }) => byId.get(id) ?? [])
    return {
      ...toItem(memory, call.caller.tenant, statuses[at] as Status),
      score,
      excerpted: false,
      ...(broughtBy && { broughtBy }),
      ...(challenges.length > 0 && { challenges }),
    }
  })
}
