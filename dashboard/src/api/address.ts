import { createContext, use } from 'react'
import { useSearchParams } from 'react-router'
import { buildScope, type LocalScope, SCOPE_FIELDS } from '../../../src/model/scope.ts'

/** Parameters of the address. One that is empty or undefined is taken out. */
export type Params = Record<string, string | undefined>

export interface Viewpoint {
  /** The fields that are added to the credential's scope. */
  scope: LocalScope
  /** Those of the bar at the top, also on a screen that ignores them. */
  chosen: LocalScope
  moment: { validAt: string | undefined; knownAt: string | undefined }
  isPresent: boolean
}

/** These stay in the address from screen to screen. */
const VIEWPOINT = ['validAt', 'knownAt', ...SCOPE_FIELDS]

export const PRESENT: Params = { validAt: undefined, knownAt: undefined }

/** True inside a screen that shows all that the credential reaches, whatever scope is chosen. */
export const IgnoresScope = createContext(false)

export function useParams(): [Params, (changes: Params, options?: { replace: boolean }) => void] {
  const [search, setSearch] = useSearchParams()
  const params = filled(Object.fromEntries(search))
  return [params, (changes, options) => setSearch(filled({ ...params, ...changes }), options)]
}

/** From where, and at which two times, the whole dashboard looks at the store. */
export function useViewpoint(): Viewpoint {
  const [params] = useParams()
  const { validAt, knownAt } = params
  const chosen = buildScope((field) => params[field])
  return {
    scope: use(IgnoresScope) ? {} : chosen,
    chosen,
    moment: { validAt, knownAt },
    isPresent: !validAt && !knownAt,
  }
}

/** Makes addresses that keep the viewpoint. */
export function useAddress(): (path: string, params?: Params) => string {
  const [current] = useParams()
  const kept = Object.fromEntries(VIEWPOINT.map((name) => [name, current[name]]))
  return (path, params) => {
    const search = new URLSearchParams(filled({ ...kept, ...params })).toString()
    return search ? `${path}?${search}` : path
  }
}

/** The parameters that put this scope in place of the one in the address. */
export function scopeParams(scope: LocalScope): Params {
  return Object.fromEntries(SCOPE_FIELDS.map((field) => [field, scope[field]]))
}

function filled(params: Params): Record<string, string> {
  return Object.fromEntries(
    Object.entries(params).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  )
}
