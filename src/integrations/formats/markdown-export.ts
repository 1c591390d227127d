import type { Item } from '../../model/standing/item.ts'
import { statusInWords } from '../../model/standing/standing.ts'
import { printable } from '../../model/text/printable.ts'
import { dayOf } from '../../model/zone.ts'

/** Text that a Markdown viewer would treat as a tag or an image, and so run or fetch. */
const ACTIVE = /<(?=[a-z/!?])|!(?=\[)|(?<!\\)\\+(?=[<!])/gi

/** Formats a memory for people to read. Its text is block-quoted, so that it cannot pose as another memory. */
export function toMarkdown(item: Item): string {
  const { id, kind, text, actor, origin, speaker, tags, anchors, ref, validUntil } = item
  const { tenant: _, ...scope } = item.scope
  const details = [
    statusInWords(item),
    `importance ${item.importance}`,
    item.private && 'private',
    `by ${actor} (${origin})`,
    speaker && `said by ${speaker}`,
    ...Object.entries(scope).map(([field, value]) => `${field} ${value}`),
    validUntil && `valid until ${validUntil}`,
    tags.length > 0 && `tags ${tags.join(' ')}`,
    anchors.length > 0 && `anchored to ${anchors.join(' ')}`,
    ref && `from ${ref}`,
  ]
  const about = inert(details.filter(Boolean).join(', ')).replace(/\s+/g, ' ')
  const quoted = inert(text).trimEnd().replace(/^/gm, '> ')
  return `## ${dayOf(item)} ${kind} ${id}\n\n${quoted}\n\n${about}\n`
}

function inert(text: string): string {
  return printable(text).replace(ACTIVE, (signs) => signs.replace(/./g, '\\$&'))
}
