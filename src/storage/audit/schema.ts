import type { ChainLink } from '../../model/audit/chain.ts'
import type { RuleText } from '../../model/audit/event.ts'
import type { Catalogue } from '../sql/catalogue.ts'
import type { ScopeColumns } from '../sql/scope-columns.ts'

export interface AuditSchema {
  events: ChainLink & { tenant: string }
  heads: { tenant: string; size: number; hash: string; synced_size: number; last_commit: number }
  names: ScopeColumns & { tenant: string; id: string; salt: string; actor: string }
  rule_texts: RuleText & { tenant: string }
  deliveries: DeliveryRow
  stretches: { tenant: string; last: number; at: number; statement: string }
}

export interface DeliveryRow extends ScopeColumns {
  tenant: string
  at: number
  id: string
  actor: string
  /** Ids, with spaces between them. */
  memories: string
  fingerprint: string
}

export const AUDIT_TABLES: Catalogue<AuditSchema> = {
  events: { key: ['seq'], holdsText: false },
  stretches: { key: ['last'], holdsText: false },
  heads: { key: [], holdsText: false },
  names: { key: ['id'], holdsText: true },
  rule_texts: { key: ['id'], holdsText: true },
  deliveries: { key: ['at', 'id'], holdsText: true, isDerived: true },
}

/**
 * Matches the events that a restored store may have to replay. Erasures also match by action, in case their detail is
 * damaged. It uses literals, not parameters, so that it matches the partial index `ledger`.
 */
export const IS_IN_LEDGER = `(
  substr(detail, 1, 9) = '{"ledger"'
  or action in ('forget', 'person.erase', 'retention.run', 'upkeep')
)`
