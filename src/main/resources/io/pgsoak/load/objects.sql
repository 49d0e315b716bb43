-- The objects in a schema, those elsewhere that are marked as belonging with it, those with some OIDs, and perhaps those
-- that are no older than this transaction. One that is a part of another goes with it.
WITH home AS (SELECT oid FROM pg_namespace WHERE nspname = :schema),
wanted AS (
    SELECT unnest(CAST(:oids AS oid[]))
    UNION
    SELECT objoid FROM pg_description
    WHERE objoid >= 16384 AND objsubid = 0 AND starts_with(description, :mark) AND right(description, length(:suffix)) = :suffix),
objects (catalog, id, xmin, namespace, kind, name, arguments) AS (
    SELECT tableoid, oid, xmin, relnamespace,
        CASE relkind WHEN 'v' THEN 'VIEW' WHEN 'm' THEN 'MATERIALIZED VIEW' WHEN 'S' THEN 'SEQUENCE' WHEN 'f' THEN 'FOREIGN TABLE'
            WHEN 'i' THEN 'INDEX' WHEN 'I' THEN 'INDEX' ELSE 'TABLE' END, relname, NULL::oidvector
    FROM pg_class
    WHERE relkind NOT IN ('c', 't') AND relpersistence != 't' AND relnamespace != 'pg_toast'::regnamespace
    UNION ALL SELECT tableoid, oid, xmin, pronamespace, 'ROUTINE', proname, proargtypes FROM pg_proc
    UNION ALL SELECT tableoid, oid, xmin, typnamespace, 'TYPE', typname, NULL FROM pg_type
        WHERE typtype IN ('d', 'e', 'r') OR typrelid IN (SELECT oid FROM pg_class WHERE relkind = 'c')
    UNION ALL SELECT tableoid, oid, xmin, collnamespace, 'COLLATION', collname, NULL FROM pg_collation
    UNION ALL SELECT tableoid, oid, xmin, cfgnamespace, 'TEXT SEARCH CONFIGURATION', cfgname, NULL FROM pg_ts_config
    UNION ALL SELECT tableoid, oid, xmin, dictnamespace, 'TEXT SEARCH DICTIONARY', dictname, NULL FROM pg_ts_dict
    UNION ALL SELECT tableoid, oid, xmin, 0, 'SCHEMA', NULL, NULL FROM pg_namespace WHERE nspname != :schema AND nspname !~ '^pg_'
    UNION ALL SELECT tableoid, oid, xmin, 0, 'EXTENSION', NULL, NULL FROM pg_extension
    UNION ALL SELECT tableoid, oid, xmin, 0, 'OPERATOR', NULL, NULL FROM pg_operator
    UNION ALL SELECT tableoid, oid, xmin, 0, 'OPERATOR FAMILY', NULL, NULL FROM pg_opfamily
    UNION ALL SELECT tableoid, oid, xmin, 0, 'CAST', NULL, NULL FROM pg_cast
    UNION ALL SELECT tableoid, oid, xmin, 0, 'PUBLICATION', NULL, NULL FROM pg_publication
    UNION ALL SELECT tableoid, oid, xmin, 0, 'EVENT TRIGGER', NULL, NULL FROM pg_event_trigger
    UNION ALL SELECT tableoid, oid, xmin, 0, 'SERVER', NULL, NULL FROM pg_foreign_server)
SELECT id::bigint AS oid, kind, nspname AS schema, coalesce(name::text, (pg_identify_object(catalog, id, 0)).identity) AS name,
    coalesce('(' || oidvectortypes(arguments) || ')', '') AS arguments, description AS comment,
    kind = 'INDEX' OR EXISTS (
        SELECT FROM pg_depend WHERE classid = catalog AND objid = id AND objsubid = 0 AND deptype IN ('a', 'e', 'i')
            AND refobjid != id) AS part
FROM objects
LEFT JOIN pg_namespace n ON n.oid = namespace
LEFT JOIN pg_description ON classoid = catalog AND objoid = id AND objsubid = 0
WHERE id >= 16384 AND NOT coalesce(nspname ~ '^pg_', false)
    AND (namespace = (TABLE home) OR id IN (TABLE wanted) OR :recent AND age(objects.xmin) <= 0)
ORDER BY name
