/**
 * Without statistics, SQLite takes an index's first column to be selective. Here that is the
 * tenant, and most stores have one, so it would scan whole tables. These fixed statistics say that
 * the tenant narrows nothing and each further column a lot, which gives a store of any size the
 * same plans. See "Fixed results of ANALYZE" in SQLite's documentation.
 */
export const FIXED_STATISTICS = `
  analyze sqlite_schema;
  delete from sqlite_stat1;

  insert into sqlite_stat1 (tbl, idx, stat)
  select
    tables.name,
    iif(tables.wr and indexes.origin = 'pk', tables.name, indexes.name),
    '1000000 ' || (
      select group_concat(iif(seqno = 0, 1000000, 1), ' ' order by seqno)
      from pragma_index_info(indexes.name)
    )
  from pragma_table_list as tables, pragma_index_list(tables.name) as indexes
  where (select count(*) from pragma_index_info(indexes.name)) > 1;

  analyze sqlite_schema;
`
