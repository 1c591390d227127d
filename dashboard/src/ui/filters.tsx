import type { ReactNode } from 'react'
import { type Params, useParams } from '../api/address.ts'
import { Field, Select } from './fields.tsx'

export interface Filter {
  /** Its parameter in the address. */
  name: string
  label: string
  options?: readonly string[]
  /** What an empty field shows. Default: `Any`. */
  none?: string
  type?: 'date' | 'search'
}

export function Filters({ filters }: { filters: readonly Filter[] }): ReactNode {
  const [params, setParams] = useParams()
  const cleared: Params = Object.fromEntries(filters.map(({ name }) => [name, undefined]))
  return (
    <div className="filters">
      {filters.map(({ name, label, options, type, none = 'Any' }) => {
        const value = params[name] ?? ''
        const apply = ({ currentTarget }: { currentTarget: { value: string } }): void => {
          const typed = currentTarget.value.trim()
          if (typed !== value) setParams({ [name]: typed })
        }
        return options ? (
          <Select key={name} {...{ label, options, value }} none={none} onChange={apply} />
        ) : (
          <Field
            key={`${name}=${value}`}
            {...{ label, type }}
            placeholder={none}
            defaultValue={value}
            onBlur={apply}
            onKeyDown={(event) => event.key === 'Enter' && apply(event)}
          />
        )
      })}
      {isFiltered(params, filters) && (
        <button type="button" className="quiet" onClick={() => setParams(cleared)}>
          Clear filters
        </button>
      )}
    </div>
  )
}

export function isFiltered(params: Params, filters: readonly Filter[]): boolean {
  return filters.some(({ name }) => params[name])
}
