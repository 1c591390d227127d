import type { Store } from 'asknown'
import { WEIGHTS } from '../src/core/recall/weights.ts'
import { open } from '../src/index.ts'
import type { Dataset } from './conversations.ts'
import { inScratchFolder, mean } from './measure.ts'
import { ask, load } from './quality.ts'

/** The weights that turn each signal off. */
const WITHOUT: Record<string, Partial<typeof WEIGHTS>> = {
  'Light words': { lightWord: 1 },
  'Rarity among threads': { idfInThreads: 0 },
  Neighbours: { fromEarlierTurns: [], fromLaterTurns: [], fromQuestion: 0 },
  'Answer to a question': { fromQuestion: WEIGHTS.fromEarlierTurns[0] ?? 0 },
  Thread: { thread: 0 },
  Speaker: { speaker: 1 },
  Period: { period: 1, periodAlone: 0 },
  'Tells when': { datedTurn: 1, datedAnswer: 1 },
  'Short turns': { shortestTurn: 1 },
  "Others' turns": { othersTurn: 1 },
  'Turns about the listener': { addressingTurn: 1 },
  'Opening turns': { openingTurn: 1 },
  Importance: { importance: 0 },
  Repeats: { repeat: 1 },
}

/** What each set loses without each signal. It runs the source, whose weights it can reach. */
export function reportAblation(datasets: readonly Dataset[]): Promise<void> {
  return inScratchFolder(async (folder) => {
    const defaults = { ...WEIGHTS }
    const rows: Record<string, Record<string, string>> = {}
    for (const dataset of datasets) {
      const store: Store = await open({ location: `${folder}/${datasets.indexOf(dataset)}` })
      await load(store, dataset)
      const all = mean((await ask(store, dataset)).scores)
      rows.All = { ...rows.All, [dataset.name]: all.toFixed(3) }
      for (const [signal, weights] of Object.entries(WITHOUT)) {
        Object.assign(WEIGHTS, weights)
        const gain = all - mean((await ask(store, dataset)).scores)
        Object.assign(WEIGHTS, defaults)
        rows[signal] = { ...rows[signal], [dataset.name]: gain.toFixed(3) }
      }
      await store.close()
    }
    console.log('\nThe score with all signals, and what is lost without each:')
    console.table(rows)
  })
}
