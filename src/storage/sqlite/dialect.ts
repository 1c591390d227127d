import { sql } from 'kysely'
import type { Dialect } from '../sql/database.ts'

export const sqliteDialect: Dialect = {
  oneOf: (column, values) => sql`${sql.ref(column)} in (select value from json_each(${values}))`,

  among: (column, subquery) => sql`${sql.ref(column)} in ${subquery}`,

  concatBytes: (first, second) => sql`cast(${sql.ref(first)} || ${sql.ref(second)} as blob)`,

  joinBytes: (column) => sql`cast(group_concat(${sql.ref(column)}, '') as blob)`,

  // `group_concat` keeps the subquery's order. An `order by` inside the aggregate would copy every row again.
  joinBytesOf: (rows, column, order) => sql`(
    select cast(group_concat(${sql.ref(column)}, '') as blob)
    from (select * from ${rows} order by ${sql.ref(order)})
  )`,

  hasElement: (column, value) =>
    sql`exists (select 1 from json_each(${sql.ref(column)}) where value = ${value})`,

  hasField: (column, name, value) => {
    const json = JSON.stringify(value)
    return sql`exists (
      select 1 from json_each(${sql.ref(column)})
      where key = ${name} and type = json_type(${json}) and atom is ${json} ->> '$'
    )`
  },
}
