import { commitmentTo } from '../../model/audit/commitment.ts'
import { isErasure, parseDetail } from '../../model/audit/event.ts'
import type { Discrepancy } from '../../model/audit/verdict.ts'
import { giveWay, mapPaced } from '../../model/pace.ts'
import type { Call } from '../gate/call.ts'
import { storedPages } from '../lookup/scan.ts'

interface Logged {
  commitment: string
  /** The position of the event that wrote it. */
  at: number
}

/** What the store should contain according to the log, up to some event. */
class Inventory {
  readonly written = new Map<string, Logged>()
  readonly erased = new Set<string>()
  /** What a restore has lost. A newer backup may bring it back. */
  readonly lost = new Set<string>()
  #size = 0

  async catchUp({ runtime, recorder, caller }: Call): Promise<void> {
    await recorder.drain(caller.tenant)
    await runtime.log.read(caller.tenant, async ({ events }) => {
      for await (const { seq, detail } of events.matching(
        { scope: {}, lacking: 'shown' },
        this.#size,
      )) {
        await giveWay()
        this.#size = seq
        const said = parseDetail(detail) ?? {}
        said.memories?.forEach((id, place) => {
          const commitment = said.commitments?.[place]
          if (commitment) this.written.set(id, { commitment, at: seq })
          if (isErasure(said)) this.erased.add(id)
          if (said.how === 'lost') this.lost.add(id)
        })
      }
    })
  }
}

/**
 * Compares every stored memory with the log. Other calls may write and erase meanwhile, so the log is read both
 * before and after the store, and only differences that neither reading explains are reported.
 */
export async function discrepanciesOf(
  call: Call,
): Promise<{ checked: number; found: Discrepancy[] }> {
  const inventory = new Inventory()
  await inventory.catchUp(call)
  const expected = [...inventory.written.keys()]
  const erasedBefore = new Set(inventory.erased)
  const stored = await commitmentsOf(call)
  await inventory.catchUp(call)

  const found: Discrepancy[] = []
  for (const [id, commitment] of stored) {
    await giveWay()
    const logged = inventory.written.get(id)
    if (!logged || erasedBefore.has(id)) found.push({ id, fault: 'added' })
    else if (logged.commitment !== commitment) found.push({ id, fault: 'edited', at: logged.at })
  }
  for (const id of expected) {
    if (stored.has(id) || inventory.erased.has(id) || inventory.lost.has(id)) continue
    found.push({ id, fault: 'removed', at: inventory.written.get(id)?.at })
  }
  return { checked: stored.size, found }
}

/** The commitment of each of the tenant's stored memories, by id. */
export async function commitmentsOf(call: Call): Promise<Map<string, string>> {
  const commitments = new Map<string, string>()
  await call.read(async (tables) => {
    for await (const page of storedPages(tables, undefined)) {
      await mapPaced(page, ({ memory, salt, claims }) =>
        commitments.set(memory.id, commitmentTo(salt, memory, claims)),
      )
    }
  })
  return commitments
}
