import type { EventDetail } from '../../model/audit/event.ts'
import type { Queries, Tables } from '../../storage/memory/tables.ts'
import type { TenantState } from '../../storage/memory/tenants.ts'
import type { Call } from './call.ts'
/** What a capability adds to every commit. The gate is given these, and knows none by name. */
export interface CommitHook {
  /** Starts its reads with the change's own. The check that it gives runs before the change is decided, and may refuse. */
  admit?(call: Call, queries: Queries): Promise<Admittance | undefined>
  /** What the call's first event is to say as well, given the ids of the memories that it stored. */
  describe?(tables: Tables, stored: ReadonlySet<string>): Promise<EventDetail>
  /** Once every call of a commit has made its changes. */
  conclude?(tables: Tables): Promise<void>
  /** Once a commit is on disk. */
  committed?(tenant: string, state: TenantState): void
}

export type Admittance = (tables: Tables) => Promise<void>
