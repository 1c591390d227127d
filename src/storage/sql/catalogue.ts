/** Metadata about a table of per-tenant rows. */
export interface TableFacts<Column extends string = string> {
  /** The columns that follow `tenant` in its key. */
  key: readonly Column[]
  /** Whether the table can contain memory text, names or data derived from either. An erasure must then scrub it. */
  holdsText: boolean
  /** The rows are recomputable (such as vectors) or short-lived, so copies and backups skip the table. */
  isDerived?: true
}

/** Lists every per-tenant table of a database. Copies, backups and restores use this list. */
export type Catalogue<Schema> = {
  [Name in Exclude<keyof Schema, 'settings'>]: TableFacts<keyof Schema[Name] & string>
}

/** The tables that copies and backups include, each with its key. */
export function copiedTables<Schema>(
  catalogue: Catalogue<Schema>,
): { name: string; key: readonly string[] }[] {
  return Object.entries<TableFacts>(catalogue).flatMap(([name, { key, isDerived }]) =>
    isDerived ? [] : { name, key },
  )
}

export function tablesWithText<Schema>(catalogue: Catalogue<Schema>): string[] {
  return Object.entries<TableFacts>(catalogue).flatMap(([name, { holdsText }]) =>
    holdsText ? name : [],
  )
}
