import Table from 'cli-table3'
import type { LogPage } from '../../../core/log/pages.ts'
import type { Quotable } from '../../../model/prompt/frame.ts'
import type { Scope } from '../../../model/scope.ts'
import type { Item } from '../../../model/standing/item.ts'
import { statusInWords } from '../../../model/standing/standing.ts'
import { opening } from '../../../model/text/excerpt.ts'
import { printable } from '../../../model/text/printable.ts'
import { dayOf } from '../../../model/zone.ts'

const BRIEF_TOKENS = 80

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`
}

export function memories(count: number): string {
  return counted(count, 'memory', 'memories')
}

/** Collapses a name to one line, so that it cannot forge a line of our output. */
export function inline(name: string): string {
  return printable(name).replace(/\s+/g, ' ')
}

export function paragraph(...lines: (string | false)[]): string {
  return lines.filter(Boolean).join('\n')
}

export function indented(text: string): string {
  return printable(text)
    .trimEnd()
    .replace(/^(?=.)/gm, '  ')
}

export function describeScope({ tenant = 'default', ...fields }: Scope): string {
  const named = Object.entries(tenant === 'default' ? fields : { tenant, ...fields })
  return named.map(([field, value]) => `${field} ${inline(value)}`).join(', ') || 'global'
}

export function describeItem(
  item: Quotable & Partial<Pick<Item, 'tags' | 'scope' | 'validFrom' | 'recordedAt'>>,
): string {
  const labels = [
    item.id,
    dayOf(item),
    item.kind,
    `by ${inline(item.actor)} (${item.origin})`,
    item.scope && describeScope(item.scope),
    item.standing !== 'current' && statusInWords(item),
    item.broughtBy && `${item.broughtBy} depends on it`,
    item.mayDisagreeWith && `may disagree with the newer ${item.mayDisagreeWith.join(', ')}`,
    startsLater(item) && `not valid before ${item.validFrom}`,
    item.private === true && 'private',
    item.tags?.map((tag) => `#${inline(tag)}`).join(' '),
  ]
  const speaker = item.speaker === undefined ? '' : `${inline(item.speaker)}: `
  return paragraph(
    labels.filter(Boolean).join('  '),
    indented(speaker + item.text),
    ...(item.challenges ?? []).map((challenge) => `Its challenge: ${describeItem(challenge)}`),
  )
}

export function describeBriefly(item: Item): string {
  return describeItem({ ...item, text: opening(item.text, BRIEF_TOKENS) })
}

export function describePage<T>(
  { items, cursor, archivedUntil }: LogPage<T>,
  none: string,
  describe: (items: T[]) => string,
): string {
  const parts = [
    items.length === 0 ? none : describe(items),
    items.length > 0 && cursor && `There is more: add --cursor ${cursor}`,
    archivedUntil && `Reads until ${archivedUntil} are in archives, and are left out here.`,
  ]
  return parts.filter(Boolean).join('\n\n')
}

const NO_BORDERS = Object.fromEntries(
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid middle'
    .split(' ')
    .map((border) => [border, '']),
)

export function columns(rows: readonly (readonly string[])[]): string {
  const style = { head: [], border: [], 'padding-left': 0, 'padding-right': 2 }
  const table = new Table({ chars: NO_BORDERS, style })
  table.push(...rows.map((row) => row.map(inline)))
  return table.toString().replace(/(?<! ) +$/gm, '')
}

/**
 * Whether the memory is not valid yet. A future start that is not after `recordedAt` comes from a
 * wrong clock, and is ignored.
 */
function startsLater({ validFrom = '', recordedAt = '' }: Partial<Item>): boolean {
  return Date.parse(validFrom) > Date.now() && validFrom > recordedAt
}
