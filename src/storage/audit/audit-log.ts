import type { Kysely } from 'kysely'
import type { Database, WriteOptions } from '../database.ts'
import { Events, IS_ERASURE } from './events.ts'
import { Names } from './names.ts'
import type { AuditSchema } from './schema.ts'

/** One tenant's part of the log, inside one transaction. */
export interface LogTables {
  events: Events
  names: Names
}

/** The audit log's own database, on any engine. */
export class AuditLog {
  readonly #database: Database<AuditSchema>

  constructor(database: Database<AuditSchema>) {
    this.#database = database
  }

  read<T>(tenant: string, work: (tables: LogTables) => Promise<T>): Promise<T> {
    return this.#database.read((sql) => work(this.#tables(sql, tenant)))
  }

  write<T>(
    tenant: string,
    work: (tables: LogTables) => Promise<T>,
    options: WriteOptions,
  ): Promise<T> {
    return this.#database.write((sql) => work(this.#tables(sql, tenant)), options)
  }

  tenantsWithErasures(): Promise<string[]> {
    return this.#database.read(async (sql) => {
      const rows = await sql
        .selectFrom('events')
        .select('tenant')
        .distinct()
        .where(IS_ERASURE)
        .execute()
      return rows.map(({ tenant }) => tenant)
    })
  }

  scrub(patience?: number): Promise<boolean> {
    return this.#database.scrub(patience)
  }

  problems(): Promise<string[]> {
    return this.#database.problems()
  }

  #tables(sql: Kysely<AuditSchema>, tenant: string): LogTables {
    const transaction = { sql, dialect: this.#database.dialect, tenant }
    return { events: new Events(transaction), names: new Names(transaction) }
  }
}
