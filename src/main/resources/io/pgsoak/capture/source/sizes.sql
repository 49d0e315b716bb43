-- The sizes of the tables and B-trees that come after an OID. One that is locked has the size of its last vacuum.
WITH locked AS MATERIALIZED (SELECT relation FROM pg_locks WHERE locktype = 'relation' AND mode = 'AccessExclusiveLock')
SELECT oid::bigint AS oid, oid::regclass::text AS name,
    coalesce(CASE WHEN free THEN pg_table_size(oid) END, relpages * 8192::bigint) AS bytes,
    coalesce(CASE WHEN free THEN pg_relation_size(oid) END, relpages * 8192::bigint) AS heap_bytes,
    coalesce(CASE WHEN free THEN pg_relation_size(reltoastrelid) END, 0) AS toast_bytes
FROM (
    SELECT *, oid NOT IN (TABLE locked) AND reltoastrelid NOT IN (TABLE locked) AS free FROM pg_class
    WHERE oid > @after AND relpersistence != 't' AND relnamespace != 'pg_toast'::regnamespace
        AND (relkind = 'r' OR relkind = 'i' AND relam = 403)
    ORDER BY oid LIMIT 1000) relations
ORDER BY 1
