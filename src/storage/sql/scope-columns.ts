import { type Expression, expressionBuilder, type SqlBool } from 'kysely'
import { buildScope, type LocalScope, SCOPE_FIELDS } from '../../model/scope.ts'

/** A scope as columns. An unset field is '' (never a valid scope value) and not null, so it can be in a key. */
export interface ScopeColumns {
  scope_user: string
  scope_project: string
  scope_agent: string
  scope_session: string
}

const eb = expressionBuilder<{ row: ScopeColumns }, 'row'>()

export function toScopeColumns(scope: LocalScope): ScopeColumns {
  return {
    scope_user: scope.user ?? '',
    scope_project: scope.project ?? '',
    scope_agent: scope.agent ?? '',
    scope_session: scope.session ?? '',
  }
}

/** The scope with every field, so that a prepared query can have a placeholder for each. */
export function spelledOut({
  user = '',
  project = '',
  agent = '',
  session = '',
}: LocalScope): LocalScope {
  return { user, project, agent, session }
}

export function toScope(row: ScopeColumns): LocalScope {
  return buildScope((field) => row[`scope_${field}`])
}

export function scopeIs(scope: LocalScope): Expression<SqlBool> {
  return eb.and(SCOPE_FIELDS.map((field) => eb(`scope_${field}`, '=', scope[field] ?? '')))
}

export function scopeWithin(scope: LocalScope): Expression<SqlBool> {
  return eb.and(
    SCOPE_FIELDS.flatMap((field) => {
      const value = scope[field]
      return value === undefined ? [] : [eb(`scope_${field}`, '=', value)]
    }),
  )
}

export function scopeSeenFrom(scope: LocalScope): Expression<SqlBool> {
  return eb.and(SCOPE_FIELDS.map((field) => eb(`scope_${field}`, 'in', ['', scope[field] ?? ''])))
}
