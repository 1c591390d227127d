import { buildScope, type LocalScope, SCOPE_FIELDS } from '../../../src/model/scope.ts'
import type { Params } from '../api/address.ts'

/** A subject's key, and the scope of its claims, which may be narrower than the dashboard's. */
export interface FactAddress {
  subject: string | undefined
  key: string
  scope: LocalScope
}

export function factParams({ subject, key, scope }: FactAddress): Params {
  return {
    subject,
    key,
    ...Object.fromEntries(SCOPE_FIELDS.map((one) => [`in-${one}`, scope[one]])),
  }
}

export function factIn(params: Params): FactAddress | undefined {
  const { subject, key } = params
  return key ? { subject, key, scope: buildScope((one) => params[`in-${one}`]) } : undefined
}
