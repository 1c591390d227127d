import { sql as statement } from 'kysely'
import type { Transaction } from '../sql/database.ts'
import { WHOLE_STORE, type WriteOptions } from '../sql/database.ts'
import { Part } from '../sql/part.ts'
import { Deliveries } from './deliveries.ts'
import { Events, IN_LEDGER } from './events.ts'
import { Names } from './names.ts'
import { RuleTexts } from './rule-texts.ts'
import { AUDIT_TABLES, type AuditSchema } from './schema.ts'
import { Stretches } from './stretches.ts'

/** One tenant's part of the log, inside one transaction. */
export interface LogTables {
  events: Events
  names: Names
  ruleTexts: RuleTexts
  deliveries: Deliveries
  stretches: Stretches
}

/** The audit log's own database, on any engine. */
export class AuditLog extends Part<AuditSchema> {
  protected readonly tables = AUDIT_TABLES

  read<T>(tenant: string, work: (tables: LogTables) => Promise<T>): Promise<T> {
    return this.database.read(tenant, (transaction) => work(tablesOf(transaction)))
  }

  glance<T>(tenant: string, work: (tables: LogTables) => Promise<T>): Promise<T> {
    return this.database.glance(tenant, (transaction) => work(tablesOf(transaction)))
  }

  write<T>(
    tenant: string,
    work: (tables: LogTables) => Promise<T>,
    options: WriteOptions,
  ): Promise<T> {
    return this.database.write(tenant, (transaction) => work(tablesOf(transaction)), options)
  }

  /**
   * Runs `work`, rolls it back to a savepoint, and commits. The commit still writes to disk, so it fails whenever the
   * real write would, but the log is unchanged.
   */
  rehearse(
    tenant: string,
    work: (tables: LogTables) => Promise<unknown>,
    options: WriteOptions,
  ): Promise<void> {
    const andTakeBack = async (transaction: Transaction<AuditSchema>): Promise<void> => {
      const { sql } = transaction
      await statement`savepoint rehearsal`.execute(sql)
      await work(tablesOf(transaction))
      await statement`rollback to savepoint rehearsal`.execute(sql)
    }
    return this.database.write(tenant, andTakeBack, options)
  }

  tenants(): Promise<string[]> {
    return this.database.read(WHOLE_STORE, async ({ sql }) => {
      const rows = await sql.selectFrom('heads').select('tenant').execute()
      return rows.map(({ tenant }) => tenant)
    })
  }

  /** By tenant, the highest commit number in the log. */
  lastCommits(): Promise<Map<string, number>> {
    return this.database.read(WHOLE_STORE, async ({ sql }) => {
      const rows = await sql.selectFrom('heads').select(['tenant', 'last_commit']).execute()
      return new Map(rows.map(({ tenant, last_commit }) => [tenant, last_commit]))
    })
  }

  /** Empty on PostgreSQL if row-level security applies, since that hides events from `WHOLE_STORE` transactions. */
  tenantsWithLedger(): Promise<string[]> {
    return this.database.read(WHOLE_STORE, async ({ sql }) => {
      const rows = await sql
        .selectFrom('events')
        .select('tenant')
        .distinct()
        .where(IN_LEDGER)
        .execute()
      return rows.map(({ tenant }) => tenant)
    })
  }
}

function tablesOf(transaction: Transaction<AuditSchema>): LogTables {
  return {
    events: new Events(transaction),
    names: new Names(transaction),
    ruleTexts: new RuleTexts(transaction),
    deliveries: new Deliveries(transaction),
    stretches: new Stretches(transaction),
  }
}
