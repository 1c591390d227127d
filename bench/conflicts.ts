import { readFileSync } from 'node:fs'
import { open } from 'asknown'
import { groupBy } from '../src/model/collections.ts'
import { inScratchFolder } from './measure.ts'

interface Pair {
  older: string
  newer: string
  conflict: boolean
  type: string
}

/** Precision and recall of conflict detection, through the public API, with a scope for each pair. */
export function reportConflicts(set: string): Promise<void> {
  const lines = readFileSync(new URL(`pairs/${set}.jsonl`, import.meta.url), 'utf8').trim()
  const pairs = lines.split('\n').map((line): Pair => JSON.parse(line))
  return inScratchFolder(async (location) => {
    const store = await open({ location })
    const flagged = new Set<Pair>()
    for (const [at, pair] of pairs.entries()) {
      const memory = store.as({ actor: 'bench', role: 'owner', scope: { user: `user-${at}` } })
      await memory.remember(pair.older)
      if ((await memory.remember(pair.newer)).conflicts.length > 0) flagged.add(pair)
    }

    // The older notes are about different things, so among themselves they should raise no alarm.
    const crowded = store.as({ actor: 'bench', role: 'owner', scope: { user: 'all' } })
    let alarms = 0
    for (const { older } of pairs)
      alarms += Number((await crowded.remember(older)).conflicts.length > 0)
    await store.close()

    const found = [...flagged].filter(({ conflict }) => conflict).length
    const precision = (found / flagged.size).toFixed(2)
    const recall = (found / pairs.filter(({ conflict }) => conflict).length).toFixed(2)
    const byType = [...groupBy(pairs, ({ type }) => type)].map(
      ([type, some]) => `${type} ${some.filter((pair) => flagged.has(pair)).length}/${some.length}`,
    )
    console.log(`\nConflicts in ${set}: precision ${precision}, recall ${recall}`)
    console.log(`  Flagged: ${byType.join(', ')}`)
    console.log(`  With all older notes in one scope, ${alarms} of ${pairs.length} were flagged`)
  })
}
