import { unique } from '../../model/collections.ts'
import { Analyser } from '../../model/text/analysis.ts'
import { periodsIn } from '../../model/text/periods.ts'
import type { Instant, Period } from '../../model/time.ts'

/** A query has no syntax: it is its words, and the periods that they name. */
export interface Query {
  terms: string[]
  periods: Period[]
}

export async function readQuery(text: string, askedAt: Instant): Promise<Query> {
  const terms = new Analyser().terms(text)
  const telling = terms.filter(({ stop }) => !stop)
  return {
    terms: unique((telling.length > 0 ? telling : terms).map((term) => term.text)),
    periods: await periodsIn(text, askedAt),
  }
}
