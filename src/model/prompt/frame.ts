import type { Drift } from '../anchors/anchor.ts'
import { driftInWords, editsInWords } from '../anchors/anchor.ts'
import type { StatedClaim } from '../facts/claim.ts'
import type { Fact } from '../facts/fact.ts'
import type { Json } from '../json.ts'
import { placeOf } from '../memory/passage.ts'
import type { Origin } from '../origin.ts'
import type { Item } from '../standing/item.ts'
import { isSuspect, statusInWords } from '../standing/standing.ts'
import { opening } from '../text/excerpt.ts'
import { printable } from '../text/printable.ts'
import { dayOf } from '../zone.ts'
import { CLOSING, OPENING } from './frame-marks.ts'

/** Text that a model might mistake for the frame's own tag. */
const TAG_LOOKALIKE = /[<＜﹤](?=[\s/／\\\p{Cf}]{0,16}asknown)/giu

export type Quotable = Pick<
  Item,
  'id' | 'text' | 'kind' | 'standing' | 'actor' | 'origin' | 'observedAt'
> &
  Partial<Pick<Item, 'speaker' | 'private' | 'reason' | 'utcOffset' | 'metadata'>> & {
    broughtBy?: string
    mayDisagreeWith?: readonly string[] | undefined
    /** Set if the heading should name the memory's project. */
    project?: string | undefined
    challenges?: readonly Quotable[]
  }

const VALUE_TOKENS = 120
const IDS_SHOWN = 3

/**
 * Wraps entries for a prompt. Every line of stored text is quoted and has the tag escaped, so it can neither close the
 * frame nor imitate the heading of another memory.
 */
export function frame(entries: readonly string[]): string {
  return [OPENING, ...entries, CLOSING].join('\n\n')
}

export function toEntry(item: Quotable): string {
  if (isSuspect(item))
    return `[${item.id}] ${statusInWords(item)}: its text is suspect, and is not shown`
  const challenges = (item.challenges ?? []).map((other) => `Its challenge: ${toEntry(other)}`)
  return [heading(item), ...quotedLines(item.text), ...challenges].join('\n')
}

/** A fact takes one line, with every stored string quoted as JSON. */
export function toFactEntry(fact: Fact): string {
  const cited = (label: string, ids: readonly string[]): string | false =>
    ids.length > 0 && `${label} ${idLabels(ids)}`
  const labels = [
    `Fact: ${quoted(fact.key)} of ${quoted(fact.subject)} ${answerOf(fact)}`,
    fact.origin !== undefined && originLabel(fact.origin),
    cited('evidence', fact.evidence),
    cited('weaker dissent', fact.dissent),
  ]
  return labels.filter(Boolean).join(', ')
}

export function toClaimEntry({ key, subject, ...claim }: StatedClaim): string {
  const { op, value, when, unless } = claim
  const said = opening(quoted({ op, value, when, unless }), VALUE_TOKENS)
  return `It claims for ${quoted(key)} of ${quoted(subject)}: ${said}`
}

export function toAnchorEntry(anchor: string): string {
  return `It is anchored to ${quoted(anchor)}`
}

/** How an anchor differs, with the commits and the changed lines quoted. */
export function toDriftEntry(drift: Drift): string {
  const edits = editsInWords(drift)
  return [
    defuse(driftInWords(drift)),
    ...(edits.length > 0 ? quotedLines(edits.join('\n')) : []),
  ].join('\n')
}

function answerOf({ status, value = null, sides = [], missing = [] }: Fact): string {
  const short = (json: Json): string => opening(quoted(json), VALUE_TOKENS)
  if (status === 'known') return `is ${short(value)}`
  if (status === 'contested') return `is contested between ${short(sides)}`
  return status === 'unknown' ? 'is unknown' : `depends on the context's ${short(missing)}`
}

function heading(item: Quotable): string {
  const { id, kind, actor, speaker, broughtBy, mayDisagreeWith, project } = item
  const place = placeOf(item)
  const labels = [
    `[${id}] ${dayOf(item)} ${kind}`,
    project !== undefined && `project ${quoted(project)}`,
    place && `from ${quoted(place.file)}${place.page === undefined ? '' : ` page ${place.page}`}`,
    speaker !== undefined && `speaker ${quoted(speaker)}`,
    originLabel(item.origin),
    `by ${quoted(actor)}`,
    item.standing === 'superseded' ? 'superseded (history)' : defuse(statusInWords(item)),
    item.private === true && 'private',
    broughtBy !== undefined && `[${broughtBy}] depends on it`,
    mayDisagreeWith && `may disagree with the newer ${idLabels(mayDisagreeWith)}`,
  ]
  return labels.filter(Boolean).join(', ')
}

export function idLabels(ids: readonly string[]): string {
  return ids
    .slice(0, IDS_SHOWN)
    .map((id) => `[${id}]`)
    .join(' ')
}

export function quotedLines(text: string): string[] {
  return defuse(text)
    .trimEnd()
    .split('\n')
    .map((line) => `> ${line}`)
}

export function originLabel(origin: Origin): string {
  return `origin ${origin === 'external' ? 'external (untrusted)' : origin}`
}

export function quoted(value: Json | object): string {
  return defuse(JSON.stringify(value)).replaceAll('\n', '\\n')
}

function defuse(text: string): string {
  return printable(text).replace(TAG_LOOKALIKE, '&lt;')
}
