SELECT c.oid::bigint AS oid, i.indrelid::bigint AS "table", format('%I.%I', n.nspname, c.relname) AS name,
    c.relfilenode::bigint AS file, c.relpages::bigint AS pages, a.amname::text AS method
FROM pg_index i
JOIN pg_class c ON c.oid = i.indexrelid
JOIN pg_am a ON a.oid = c.relam
JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind = 'i' AND c.relpersistence != 't' AND NOT c.relisshared AND n.nspname != 'pg_toast'
    AND (:oids = '{}' OR indrelid = ANY (CAST(:oids AS oid[])))
ORDER BY :schema IN ('', n.nspname) DESC, c.relpages DESC, c.oid
LIMIT 100000
