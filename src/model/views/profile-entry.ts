import { groupBy } from '../collections.ts'
import { idLabels, originLabel, quotedLines } from '../prompt/frame.ts'
import { dayOf } from '../zone.ts'
import type { Line } from './view.ts'

export const PROFILE_HEADING = 'About the user, newest first. Newer may overrule older.'

/** The profile is in every prompt, so lines are grouped by day to save tokens. A terse profile has no ids. */
export function toProfileEntry(lines: readonly Line[], isTerse = false): string {
  const days = [...groupBy(lines, dayOfLine)].flatMap(([day, own]) => [
    day,
    ...own.map((line) => toProfileLine(line, isTerse)),
  ])
  return [PROFILE_HEADING, ...days].join('\n')
}

export function dayOfLine({ observedAt = '', utcOffset }: Line): string {
  return dayOf({ observedAt, utcOffset })
}

/** One line of a profile: an id, any warning, and the text with its line breaks removed. */
export function toProfileLine({ text, cites, origin, label }: Line, isTerse: boolean): string {
  const labels = [
    !isTerse && idLabels(cites.slice(0, 1)),
    origin === 'external' && originLabel(origin),
    label,
  ]
  return [...labels.filter(Boolean), ...quotedLines(text.replace(/\s+/g, ' '))].join(' ')
}
