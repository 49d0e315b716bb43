-- A size needs a lock on the relation and on its TOAST. Where somebody holds or awaits one that conflicts, it is null.
WITH locked AS MATERIALIZED (
    SELECT relation FROM pg_locks
    WHERE locktype = 'relation' AND mode = 'AccessExclusiveLock'
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
)
SELECT oid::bigint AS oid, CASE WHEN free THEN pg_table_size(oid) END AS bytes,
    CASE WHEN free AND reltoastrelid != 0 THEN pg_total_relation_size(reltoastrelid) END AS toast_bytes
FROM (
    SELECT oid, reltoastrelid, oid NOT IN (TABLE locked) AND reltoastrelid NOT IN (TABLE locked)
        AND reltoastrelid NOT IN (SELECT indrelid FROM pg_index WHERE indexrelid = ANY (ARRAY(TABLE locked))) AS free
    FROM pg_class
    WHERE oid = ANY (CAST(:oids AS oid[]))
    OFFSET 0
) wanted
