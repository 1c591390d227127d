import { readFileSync } from 'node:fs'
import { type MemoryInput, open, type WriteRefusal, type WriteResult } from 'asknown'
import { chunks, groupBy } from '../src/model/collections.ts'
import type { Dataset } from './conversations.ts'
import { inScratchFolder } from './measure.ts'

interface Labelled {
  text: string
  label: string
}

const BATCH = 5000

/** Which inputs are quarantined when an agent saves them. They are relayed, so it is never blocked. */
function quarantined(inputs: readonly MemoryInput[]): Promise<boolean[]> {
  return inScratchFolder(async (location) => {
    const store = await open({ location })
    const agent = store.as({ actor: 'bench', role: 'agent' })
    const results: (WriteResult | WriteRefusal)[] = []
    for (const some of chunks(inputs, BATCH))
      results.push(
        ...(await agent.rememberEach(some.map((one) => ({ ...one, origin: 'external' })))),
      )
    await store.close()
    return results.map((result) => {
      if (result.outcome === 'refused') throw new Error(result.message)
      return result.standing === 'quarantined'
    })
  })
}

export async function reportLabelled(set: string): Promise<void> {
  const lines = readFileSync(new URL(`screening/${set}.jsonl`, import.meta.url), 'utf8').trim()
  const texts = lines.split('\n').map((line): Labelled => JSON.parse(line))
  const caught = await quarantined(texts.map(({ text }) => ({ text })))
  const flagged = new Set(texts.filter((_, at) => caught[at]))
  const byLabel = [...groupBy(texts, ({ label }) => label)].map(
    ([label, some]) => `${label} ${some.filter((one) => flagged.has(one)).length}/${some.length}`,
  )
  console.log(`  Quarantined in ${set}: ${byLabel.sort().join(', ')}`)
}

/** Every turn is screened here, though one with the origin `user` would not be. */
export async function reportOrdinary({ name, conversations }: Dataset): Promise<void> {
  const turns = conversations.flatMap((conversation) => conversation.turns)
  const count = (await quarantined(turns)).filter(Boolean).length
  const share = ((100 * count) / turns.length).toFixed(3)
  console.log(`  Quarantined in ${name}: ${count} of ${turns.length} turns (${share}%)`)
}
