-- Every relation, routine and type in a schema, with its comment. One that is a part of another goes with it.
SELECT id::bigint AS oid, kind, name, arguments, obj_description(id, catalog) AS comment,
    kind = 'INDEX' OR EXISTS (
        SELECT FROM pg_depend WHERE classid = catalog::regclass AND objid = id AND objsubid = 0 AND deptype IN ('a', 'e', 'i')
            AND refobjid != id) AS part
FROM (
    SELECT CASE relkind WHEN 'v' THEN 'VIEW' WHEN 'm' THEN 'MATERIALIZED VIEW' WHEN 'S' THEN 'SEQUENCE' WHEN 'f' THEN 'FOREIGN TABLE'
            WHEN 'i' THEN 'INDEX' WHEN 'I' THEN 'INDEX' ELSE 'TABLE' END AS kind,
        relname::text AS name, '' AS arguments, oid AS id, 'pg_class' AS catalog, relnamespace AS namespace
    FROM pg_class
    WHERE relkind != 'c'
    UNION ALL
    SELECT 'ROUTINE', proname::text, '(' || oidvectortypes(proargtypes) || ')', oid, 'pg_proc', pronamespace
    FROM pg_proc
    UNION ALL
    SELECT 'TYPE', typname::text, '', oid, 'pg_type', typnamespace
    FROM pg_type
    WHERE typtype IN ('d', 'e', 'r') OR typrelid IN (SELECT oid FROM pg_class WHERE relkind = 'c')
) objects
WHERE namespace = (SELECT oid FROM pg_namespace WHERE nspname = :schema)
ORDER BY name
