-- The tables that hold rows, in one schema or in all, with their counters. A partition's root is the table that the load names.
SELECT c.oid::bigint AS oid, n.nspname AS schema, c.relname AS name,
    root.oid::bigint AS root_oid, root_schema.nspname AS root_schema, root.relname AS root_name,
    pg_stat_get_tuples_inserted(c.oid) AS inserts, pg_stat_get_tuples_updated(c.oid) AS updates,
    pg_stat_get_tuples_hot_updated(c.oid) AS hot_updates, pg_stat_get_tuples_deleted(c.oid) AS deletes,
    coalesce(pg_total_relation_size(c.oid), 0) AS bytes, pg_has_role(c.relowner, 'USAGE') AS may_vacuum
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
JOIN pg_class root ON root.oid = coalesce(pg_partition_root(c.oid), c.oid)
JOIN pg_namespace root_schema ON root_schema.oid = root.relnamespace
WHERE c.relkind = 'r' AND c.relpersistence != 't' AND c.oid >= 16384 AND :schema IN ('', n.nspname)
