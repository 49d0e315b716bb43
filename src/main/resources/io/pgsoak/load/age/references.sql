-- The foreign keys of a table, the widest first.
SELECT confrelid::bigint AS parent, nspname AS schema, relname AS name,
    ARRAY(SELECT attname::text FROM unnest(conkey) WITH ORDINALITY AS keys (number, place)
          JOIN pg_attribute ON attrelid = conrelid AND attnum = number ORDER BY place) AS columns,
    ARRAY(SELECT attname::text FROM unnest(confkey) WITH ORDINALITY AS keys (number, place)
          JOIN pg_attribute ON attrelid = confrelid AND attnum = number ORDER BY place) AS keys
FROM pg_constraint
JOIN pg_class c ON c.oid = confrelid
JOIN pg_namespace n ON n.oid = relnamespace
WHERE contype = 'f' AND conparentid = 0 AND conrelid = CAST(:oid AS oid)
ORDER BY cardinality(conkey) DESC, conname
