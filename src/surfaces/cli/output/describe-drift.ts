import { type Drift, driftInWords, editsInWords } from '../../../model/anchors/anchor.ts'
import { indented, paragraph } from './describe.ts'

export function describeDrift(drift: Drift): string {
  const since = drift.since
    ? ` since it was last checked at commit ${drift.since.slice(0, 10)}`
    : ''
  return paragraph(driftInWords(drift) + since, indented(editsInWords(drift).join('\n')))
}
