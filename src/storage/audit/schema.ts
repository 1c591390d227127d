import type { Link } from '../../model/audit/chain.ts'
import type { TableKeys } from '../rows.ts'
import type { ScopeColumns } from '../scope-columns.ts'

export interface AuditSchema {
  events: Link & { tenant: string }
  heads: { tenant: string; size: number; hash: string; synced_size: number }
  names: ScopeColumns & { tenant: string; id: string; salt: string; actor: string }
}

export const AUDIT_KEYS: TableKeys<AuditSchema> = { events: ['seq'], heads: [], names: ['id'] }
