/**
 * Without statistics, SQLite takes an index's first column to be selective. Here that is the
 * tenant, and most stores have one, so it would scan whole tables. These fixed statistics say that
 * the tenant narrows nothing, that the next column narrows a huge table a great deal, that the last
 * two are each worth a seek, and that a partial index is small. So a store of any size gets the
 * same plans. See "Fixed results of ANALYZE" in SQLite's documentation.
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
