import type { EventDetail } from '../../model/audit/event.ts'
import type { Queries, Tables } from '../../storage/memory/tables.ts'
import type { TenantState } from '../../storage/memory/tenants.ts'
import type { Call } from './call.ts'
/** Code that a capability runs in every commit. Hooks are injected, so the gate depends on no capability. */
export interface CommitHook {
  /** Starts its queries in the mutation's flight. The returned check runs before `decide`, and may refuse the call. */
  admit?(call: Call, queries: Queries): Promise<Admittance | undefined>
  /** Extra details for the call's first event, given the ids of the memories that the call stored. */
  describe?(tables: Tables, stored: ReadonlySet<string>): Promise<EventDetail>
  /** Runs after every call in a commit has made its changes. */
  conclude?(tables: Tables): Promise<void>
  /** Runs after a commit is on disk. */
  committed?(tenant: string, state: TenantState): void
}

export type Admittance = (tables: Tables) => Promise<void>
