import { genesis, type Head } from '../../model/audit/chain.ts'
import type { SecretPattern } from '../../model/secrets/pattern.ts'
import { type TenantTime, timekeepingFrom } from '../../model/timekeeping.ts'
import { parseStored } from '../sql/stored-json.ts'
import { Table } from '../sql/table.ts'
import { flag, type MemorySchema, type TenantRow } from './schema.ts'

/** A tenant's counters and settings. Numbers come from here, not from a sequence, so that they follow commit order. */
export interface TenantState extends TenantTime {
  lastMemory: number
  lastShelf: number
  lastClaim: number
  lastMark: number
  /** Numbers both writers and their outcomes. */
  lastTrust: number
  /** The revision of its rules. */
  lastRule: number
  lastEvent: number
  /** The latest head of the audit log that the store has seen on disk. */
  logHead: Head
  /** How many erasures were committed, and how many of them the last scrub covered. */
  erasures: number
  scrubbedErasures: number
  /** The number of the last erasure that also took names out of the audit log. */
  lastNameErasure: number
  /** Whether a turn may be waiting for an extractor. */
  awaitsExtraction: boolean
  secretPatterns: SecretPattern[]
  /** The store has lost commits that are in the log, and no owner has restored it or accepted the loss. */
  isBehind: boolean
  /** The store has lost every commit, and perhaps its keys too. */
  isEmptied: boolean
  /** The index was built by format 1, which analysed only English. */
  hasOldIndex: boolean
}

/** In a write, a number that is greater than that of any earlier commit. */
export function commitNumber({ lastEvent }: TenantState): number {
  return lastEvent + 1
}

/** Allocates a commit number, for when several items in one commit each need their own position in the order. */
export function takeCommitNumber(state: TenantState): number {
  return ++state.lastEvent
}

export class Tenants extends Table<MemorySchema> {
  async load(): Promise<TenantState> {
    const [row] = await this.prepared('tenants.load', {}, ({ tenant }) =>
      this.sql.selectFrom('tenants').selectAll().where('tenant', '=', tenant),
    )
    const lastCommitAt = row?.last_commit_at ?? Number.MIN_SAFE_INTEGER
    return {
      lastMemory: row?.last_memory ?? 0,
      lastShelf: row?.last_shelf ?? 0,
      lastClaim: row?.last_claim ?? 0,
      lastMark: row?.last_mark ?? 0,
      lastTrust: row?.last_trust ?? 0,
      lastRule: row?.last_rule ?? 0,
      lastEvent: row?.last_event ?? 0,
      lastCommitAt,
      timekeeping: row?.timekeeping ? parseStored(row.timekeeping) : timekeepingFrom(lastCommitAt),
      logHead: row ? { size: row.anchor_size, hash: row.anchor_hash } : genesis(this.tenant),
      erasures: row?.erasures ?? 0,
      scrubbedErasures: row?.scrubbed_erasures ?? 0,
      lastNameErasure: row?.last_name_erasure ?? 0,
      awaitsExtraction: row?.awaits_extraction === 1,
      secretPatterns: row ? parseStored(row.secret_patterns) : [],
      isBehind: row?.is_behind === 1,
      isEmptied: row?.is_emptied === 1,
      hasOldIndex: row?.has_old_index === 1,
    }
  }

  /** The `seq` of its newest memory, for a read that needs no more of its state. */
  async lastMemory(): Promise<number> {
    const [row] = await this.prepared('tenants.lastMemory', {}, ({ tenant }) =>
      this.sql.selectFrom('tenants').select('last_memory').where('tenant', '=', tenant),
    )
    return row?.last_memory ?? 0
  }

  save(state: TenantState): void {
    const fields: Omit<TenantRow, 'tenant'> = {
      last_memory: state.lastMemory,
      last_shelf: state.lastShelf,
      last_claim: state.lastClaim,
      last_mark: state.lastMark,
      last_trust: state.lastTrust,
      last_rule: state.lastRule,
      last_event: state.lastEvent,
      last_commit_at: state.lastCommitAt,
      anchor_size: state.logHead.size,
      anchor_hash: state.logHead.hash,
      erasures: state.erasures,
      scrubbed_erasures: state.scrubbedErasures,
      last_name_erasure: state.lastNameErasure,
      awaits_extraction: flag(state.awaitsExtraction),
      secret_patterns: JSON.stringify(state.secretPatterns),
      timekeeping: JSON.stringify(state.timekeeping),
      is_behind: flag(state.isBehind),
      is_emptied: flag(state.isEmptied),
      has_old_index: flag(state.hasOldIndex),
    }
    this.send('tenants.save', { fields }, ({ tenant, fields }) =>
      this.sql
        .insertInto('tenants')
        .values({ tenant, ...fields })
        .onConflict((conflict) => conflict.column('tenant').doUpdateSet(fields)),
    )
  }
}
