import { markersWithin } from '../../model/index/markers.ts'
import { DAY } from '../../model/time.ts'
import { fromWallClock, isBareDate } from '../../model/zone.ts'
import type { Corpus } from './corpus.ts'
import type { Query } from './query.ts'
import { Tally } from './tally.ts'

/** What happened on one day is often told in the next few days, which count nearly as much. */
const TOLD_LATER = { within: 3 * DAY, worth: 0.8 }

/** Scores 1 or more for the memories that were observed in one of the query's periods, or that mention one. */
export function timelyIn(corpus: Corpus, { periods, zone }: Query): Tally {
  const { docValues } = corpus
  const timely = new Tally(docValues.count)
  for (const period of periods) {
    const [from, until] = [fromWallClock(period.from, zone), fromWallClock(period.until, zone)]
    const later = period.until - period.from <= DAY ? TOLD_LATER.within : 0
    for (let memory = 0; memory < docValues.count; memory++) {
      const at = docValues.observedAt(memory)
      const isOnBareDate = isBareDate(at) && period.from <= at && at < period.until
      if ((at < from || at >= until + later) && !isOnBareDate) continue
      if (corpus.has(memory)) timely.add(memory, at < until || isOnBareDate ? 1 : TOLD_LATER.worth)
    }
    for (const marker of markersWithin(period))
      for (const memory of corpus.occurrences(marker).memories) timely.add(memory, 1)
  }
  return timely
}
