import { idLabels, originLabel, quoted, quotedLines } from '../prompt/frame.ts'
import { dayOf } from '../zone.ts'
import type { Line } from './view.ts'

/** A block of a view. */
export function toBlockEntry(title: string, lines: readonly Line[]): string {
  return [`Section ${quoted(title)}`, ...lines.map(toLineEntry)].join('\n')
}

export function toLineEntry({ text, cites, origin, label, observedAt, utcOffset }: Line): string {
  const labels = [
    idLabels(cites),
    observedAt && dayOf({ observedAt, utcOffset }),
    originLabel(origin),
    label,
  ]
  return [labels.filter(Boolean).join(', '), ...quotedLines(text)].join('\n')
}
