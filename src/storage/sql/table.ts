import type {
  Compilable,
  DeleteQueryBuilder,
  DeleteResult,
  Expression,
  Kysely,
  SelectQueryBuilder,
  SqlBool,
  UpdateQueryBuilder,
  UpdateResult,
} from 'kysely'
import { chunks } from '../../model/collections.ts'
import { type Dialect, ROWS_PER_INSERT, type Transaction } from './database.ts'
import { prepare, prepareRows } from './prepared.ts'

const MOST_ROWS_AT_ONCE = 1024
const ROWS_A_STEP = 256

type Build<Given, Row = unknown> = (values: Given & { tenant: string }) => Compilable<Row>

/** The queries on one table, inside one transaction, for one tenant. */
export abstract class Table<Schema> {
  protected readonly transaction: Transaction<Schema>

  constructor(transaction: Transaction<Schema>) {
    this.transaction = transaction
  }

  protected get sql(): Kysely<Schema> {
    return this.transaction.sql
  }

  protected get dialect(): Dialect {
    return this.transaction.dialect
  }

  protected get tenant(): string {
    return this.transaction.tenant
  }

  /** `selectFrom`, `updateTable` and `deleteFrom` are restricted to the tenant's rows. */
  protected selectFrom<Name extends keyof Schema & string>(
    table: Name,
  ): SelectQueryBuilder<Schema, Name, object> {
    return this.#anyTable.selectFrom(table as string).where('tenant', '=', this.tenant) as never
  }

  protected updateTable<Name extends keyof Schema & string>(
    table: Name,
  ): UpdateQueryBuilder<Schema, Name, Name, UpdateResult> {
    return this.#anyTable.updateTable(table as string).where('tenant', '=', this.tenant) as never
  }

  protected deleteFrom<Name extends keyof Schema & string>(
    table: Name,
  ): DeleteQueryBuilder<Schema, Name, DeleteResult> {
    return this.#anyTable.deleteFrom(table as string).where('tenant', '=', this.tenant) as never
  }

  /** Deletes the tenant's rows where `column` is one of `values`. */
  protected async removeAmong<Name extends keyof Schema & string>(
    table: Name,
    column: keyof Schema[Name] & string,
    values: readonly (string | number)[],
  ): Promise<void> {
    if (values.length > 0)
      await this.deleteFrom(table).where(this.dialect.oneOf(column, values)).execute()
  }

  /** Kysely cannot tell from a type parameter that every table has a tenant. */
  get #anyTable(): Kysely<Record<string, { tenant: string }>> {
    return this.sql as never
  }

  /** Runs a query whose SQL is built once (see `prepare`), for hot paths. `build` also receives the tenant. */
  protected prepared<Given extends object, Row>(
    name: string,
    values: Given,
    build: Build<Given, Row>,
  ): Promise<Row[]> {
    const { tenant, dialect } = this.transaction
    return this.transaction.run(prepare(dialect, name, { tenant, ...values }, build))
  }

  /** Like `prepared`, for `column in values`. Concurrent lookups can be merged into one query. */
  protected seek<Row>(
    name: string,
    { column, values }: { column: keyof Row & string; values: readonly string[] },
    all: (
      tenant: string,
    ) => Compilable<Row> & { where(condition: Expression<SqlBool>): Compilable<Row> },
  ): Promise<Row[]> {
    if (values.length === 0) return Promise.resolve([])
    const { tenant, dialect } = this.transaction
    const { sql, parameters } = prepare(dialect, name, { tenant, values }, (given) =>
      all(given.tenant).where(dialect.oneOf(column, given.values)),
    )
    return this.transaction.run({ sql, parameters, seeks: column })
  }

  /** Like `prepared`, for a write whose result is not awaited. */
  protected send<Given extends object>(name: string, values: Given, build: Build<Given>): void {
    const { tenant, dialect } = this.transaction
    this.transaction.send(prepare(dialect, name, { tenant, ...values }, build))
  }

  protected inSteps<Row>(rows: readonly Row[], send: (some: Row[]) => void): Promise<void> {
    return inSteps(this.transaction, rows, send)
  }

  /** Inserts rows that all have the same fields. Batch sizes are powers of two, so few statements need caching. */
  protected insertRows<Row extends object>(
    name: string,
    rows: readonly Row[],
    build: (rows: Row[]) => Compilable,
  ): void {
    const { transaction } = this
    for (let start = 0, count = ROWS_PER_INSERT; start < rows.length; start += count) {
      while (start + count > rows.length) count /= 2
      const some = rows.slice(start, start + count)
      transaction.send(prepareRows(transaction.dialect, `${name} ${count}`, some, build))
    }
  }
}

/** Sends rows in batches. Only a large change yields between batches, so a normal write costs no extra flight. */
export async function inSteps<Row>(
  transaction: Pick<Transaction<unknown>, 'giveWay'>,
  rows: readonly Row[],
  send: (some: Row[]) => void,
): Promise<void> {
  for (const some of chunks(rows, ROWS_A_STEP)) {
    send(some)
    if (rows.length > MOST_ROWS_AT_ONCE) await transaction.giveWay()
  }
}
