-- The tables with most values in TOAST. A value has at least one chunk, and a row at most one value for each such column.
SELECT reltoastrelid::bigint AS oid, format('%I.%I', nspname, relname) AS name,
    least(chunks, pg_stat_get_live_tuples(c.oid)
        * (SELECT count(*) FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND attstorage != 'p' AND NOT attisdropped)) AS used
FROM (
    SELECT oid, relname, relnamespace, reltoastrelid, pg_stat_get_live_tuples(reltoastrelid) AS chunks
    FROM pg_class WHERE reltoastrelid != 0 AND oid >= 16384 AND relpersistence != 't'
    ORDER BY chunks DESC LIMIT 20) c
JOIN pg_namespace n ON n.oid = relnamespace
WHERE chunks > 0
