import type { Discrepancy } from '../../model/audit/chain.ts'
import { commitmentTo } from '../../model/audit/commitment.ts'
import { parseDetail } from '../../model/audit/event.ts'
import type { Call } from '../gate/call.ts'
import { storedPages } from '../read/scan.ts'

interface Logged {
  commitment: string
  /** The position of the event that wrote it. */
  at: number
}

/** What the log says that the store holds, up to some event. */
class Inventory {
  readonly written = new Map<string, Logged>()
  readonly gone = new Set<string>()
  #size = 0

  async catchUp({ runtime, recorder, caller }: Call): Promise<void> {
    await recorder.drain(caller.tenant)
    await runtime.log.read(caller.tenant, async ({ events }) => {
      for await (const { seq, detail } of events.matching({ scope: {} }, this.#size)) {
        this.#size = seq
        if (detail.includes('"shown":')) continue
        const { memories = [], commitments, block, how } = parseDetail(detail) ?? {}
        memories.forEach((id, place) => {
          const commitment = commitments?.[place]
          if (block !== undefined || how === 'lost') this.gone.add(id)
          if (!commitment) return
          this.written.set(id, { commitment, at: seq })
          this.gone.delete(id)
        })
      }
    })
  }
}

/**
 * Compares every stored memory with the log. Others may write and erase meanwhile, so the log is
 * read before and after: what must be stored follows from both readings.
 */
export async function discrepanciesOf(
  call: Call,
): Promise<{ checked: number; found: Discrepancy[] }> {
  const inventory = new Inventory()
  await inventory.catchUp(call)
  const expected = [...inventory.written.keys()]
  const goneBefore = new Set(inventory.gone)
  const stored = await commitmentsOf(call)
  await inventory.catchUp(call)

  const found: Discrepancy[] = []
  for (const [id, commitment] of stored) {
    const logged = inventory.written.get(id)
    if (!logged || goneBefore.has(id)) found.push({ id, fault: 'added' })
    else if (logged.commitment !== commitment) found.push({ id, fault: 'edited', at: logged.at })
  }
  for (const id of expected) {
    if (stored.has(id) || inventory.gone.has(id)) continue
    found.push({ id, fault: 'removed', at: inventory.written.get(id)?.at })
  }
  return { checked: stored.size, found }
}

/** By id, for every memory of the tenant as it is stored now. */
export async function commitmentsOf(call: Call): Promise<Map<string, string>> {
  const commitments = new Map<string, string>()
  await call.read(async (tables) => {
    for await (const page of storedPages(tables, undefined)) {
      for (const { memory, salt, claims } of page)
        commitments.set(memory.id, commitmentTo(salt, memory, claims))
    }
  })
  return commitments
}
