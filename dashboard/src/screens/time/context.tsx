import type { ReactNode } from 'react'
import { unique } from '../../../../src/model/collections.ts'
import type { Params } from '../../api/address.ts'
import { Filters } from '../../ui/filters.tsx'

/** What an attribute's parameter begins with in the address. */
const PREFIX = 'if-'

/** The attributes on which a conditional fact depends. A number, `true` and `false` are read as such, unless they are in quotes. */
export function contextIn(params: Params): Record<string, string | number | boolean> {
  const given = Object.entries(params).filter(([name]) => name.startsWith(PREFIX))
  const scalarOf = (text = ''): string | number | boolean =>
    /^(?:true|false|-?(?:0|[1-9]\d{0,14})(?:\.\d+)?)$/.test(text)
      ? JSON.parse(text)
      : text.replace(/^"(.*)"$/, '$1')
  return Object.fromEntries(
    given.map(([name, text]) => [name.slice(PREFIX.length), scalarOf(text)]),
  )
}

export function ContextFields({ names }: { names: string[] }): ReactNode {
  const filters = unique(names)
    .sort()
    .map((name) => ({ name: PREFIX + name, label: `When ${name} is`, none: 'Not given' }))
  return filters.length > 0 && <Filters filters={filters} />
}
