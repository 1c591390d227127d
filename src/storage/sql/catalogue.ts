/** What there is to know of a table that holds tenants' rows, beyond its columns. */
export interface TableFacts<Column extends string = string> {
  /** The columns that follow `tenant` in its key. */
  key: readonly Column[]
  /** Whether it can hold words of a memory, a name, or what is computed from them, so that an erasure must clear its bytes. */
  holdsText: boolean
  /** It is made again, as a model's vectors are, or is needed only briefly. So it is never copied. */
  isDerived?: true
}

/** Every such table of a database. Copies, backups and restores go by this list. */
export type Catalogue<Schema> = {
  [Name in Exclude<keyof Schema, 'settings'>]: TableFacts<keyof Schema[Name] & string>
}

/** The tables that a copy takes, each with its key. */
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
