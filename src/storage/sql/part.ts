import type { Catalogue } from './catalogue.ts'
import { tablesWithText } from './catalogue.ts'
import type { CheckResult, Database } from './database.ts'
import { copyRows } from './rows.ts'

/** One of a store's databases, as the layers above see it: on any engine, and with no SQL. */
export abstract class Part<Schema> {
  protected readonly database: Database<Schema>
  protected abstract readonly tables: Catalogue<Schema>

  constructor(database: Database<Schema>) {
    this.database = database
  }

  residue(after?: 'rewrite'): string[] {
    return this.database.residue(after)
  }

  scrub(lockTimeoutMs?: number): Promise<boolean> {
    return this.database.scrub(lockTimeoutMs)
  }

  /** The tables that `rewrite` rebuilds. */
  tablesToRewrite(): string[] {
    return tablesWithText(this.tables)
  }

  rewrite(): Promise<boolean> {
    return this.database.rewrite(this.tablesToRewrite())
  }

  compact(): Promise<void> {
    return this.database.compact()
  }

  findings(): Promise<CheckResult[]> {
    return this.database.findings()
  }

  /** Copies a tenant's rows and checks them. Returns the number of rows of each table. */
  copyTo(
    target: this,
    tenant: string,
    onRows: (count: number) => void,
  ): Promise<Record<string, number>> {
    return copyRows(this.database, target.database, tenant, { catalogue: this.tables, onRows })
  }
}
