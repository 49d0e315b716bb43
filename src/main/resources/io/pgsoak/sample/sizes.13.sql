-- A size needs a lock on the relation and on its TOAST. Where somebody holds or awaits one that conflicts, it is null.
WITH locked AS MATERIALIZED (
    SELECT relation FROM pg_locks
    WHERE locktype = 'relation' AND mode = 'AccessExclusiveLock'
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
)
SELECT c.oid::bigint AS oid,
    CASE WHEN c.oid NOT IN (TABLE locked) AND c.reltoastrelid NOT IN (TABLE locked)
        AND c.reltoastrelid NOT IN (SELECT indrelid FROM pg_index WHERE indexrelid = ANY (ARRAY(TABLE locked)))
    THEN pg_table_size(c.oid) END AS bytes
FROM pg_class c
WHERE c.oid = ANY (CAST(:oids AS oid[]))
