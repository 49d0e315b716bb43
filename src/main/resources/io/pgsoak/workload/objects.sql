-- Every relation and routine in a schema, with its comment.
SELECT 'TABLE' AS kind, c.relname::text AS name, '' AS arguments, obj_description(c.oid, 'pg_class') AS comment
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE n.nspname = :schema
UNION ALL
SELECT 'ROUTINE', p.proname::text, '(' || oidvectortypes(p.proargtypes) || ')', obj_description(p.oid, 'pg_proc')
FROM pg_proc p
JOIN pg_namespace n ON n.oid = p.pronamespace
WHERE n.nspname = :schema
ORDER BY name
