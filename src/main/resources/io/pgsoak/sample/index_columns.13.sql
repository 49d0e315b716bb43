-- The columns whose change keeps an update from being heap-only. From version 16 those of a BRIN index do not.
SELECT indexrelid::bigint AS oid, ARRAY(
    SELECT attname::text FROM pg_attribute
    WHERE attrelid = indrelid AND attnum > 0 AND (attnum = ANY (indkey) OR attnum IN (
        SELECT refobjsubid FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = indexrelid AND refobjid = indrelid))) AS columns
FROM pg_index JOIN pg_class c ON c.oid = indexrelid JOIN pg_am a ON a.oid = relam
WHERE indexrelid = ANY (CAST(:oids AS oid[])) AND (amname != 'brin' OR current_setting('server_version_num')::integer < 160000)
ORDER BY indexrelid
