SELECT oid::bigint AS oid, pg_stat_get_tuples_inserted(oid) AS inserted, pg_stat_get_tuples_updated(oid) AS updated,
    pg_stat_get_tuples_hot_updated(oid) AS hot_updated, @moved AS moved, pg_stat_get_tuples_deleted(oid) AS deleted,
    pg_stat_get_tuples_inserted(reltoastrelid) AS chunks, pg_stat_get_dead_tuples(oid) AS dead,
    -- After a reset of the statistics, the live rows count from nothing until the next vacuum or analyze.
    greatest(pg_stat_get_live_tuples(oid), CASE WHEN pg_stat_get_vacuum_count(oid) + pg_stat_get_autovacuum_count(oid)
        + pg_stat_get_analyze_count(oid) + pg_stat_get_autoanalyze_count(oid) = 0 THEN reltuples::bigint END) AS live
FROM pg_class
WHERE oid >= 16384 AND relkind = 'r' AND relpersistence != 't'
