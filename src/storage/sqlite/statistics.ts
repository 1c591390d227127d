/**
 * Without statistics, SQLite assumes that an index's first column is selective. Here that column is the tenant, and
 * most stores have only one, so queries would scan whole tables. These fixed statistics say that the tenant filters
 * nothing, that each of the later columns is very selective, and that a partial index is small. Stores of every size
 * thus get the same query plans. See "Fixed results of ANALYZE" in SQLite's documentation.
 */
export const FIXED_STATISTICS = `
  analyze sqlite_schema;
  delete from sqlite_stat1;

  with described as (
    select
      tables.name as tbl,
      iif(tables.wr and indexes.origin = 'pk', tables.name, indexes.name) as idx,
      indexes.name as index_name,
      iif(indexes.partial, 1000, 1000000000000) as size,
      iif(indexes.partial, 1, 1000) as step,
      (select max(seqno) from pragma_index_info(indexes.name)) as last
    from pragma_table_list as tables, pragma_index_list(tables.name) as indexes
  )
  insert into sqlite_stat1 (tbl, idx, stat)
  select tbl, idx, size || ' ' || (
    select group_concat(
      case seqno when 0 then size when last then 1 when last - 1 then step else step * step end,
      ' ' order by seqno
    )
    from pragma_index_info(index_name)
  )
  from described
  where last > 0;

  analyze sqlite_schema;
`
