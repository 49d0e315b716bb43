-- The counters of some tables, each with its partitions, and perhaps their sizes.
WITH RECURSIVE tree (name, oid) AS (
    SELECT name, to_regclass(name)::oid FROM unnest(string_to_array(:names, chr(1))) name
    UNION ALL
    SELECT name, inhrelid FROM tree JOIN pg_inherits ON inhparent = tree.oid
    WHERE (SELECT relispartition FROM pg_class WHERE oid = inhrelid))
SELECT name, sum(pg_stat_get_tuples_inserted(oid)) AS inserted, sum(pg_stat_get_tuples_updated(oid)) AS updated,
    sum(pg_stat_get_tuples_hot_updated(oid)) AS hot_updated, sum(pg_stat_get_tuples_deleted(oid)) AS deleted,
    sum(CASE WHEN :sized THEN pg_table_size(oid) END) AS bytes
FROM tree
GROUP BY name
