-- The partitions and sequences that would be dropped with some tables.
WITH RECURSIVE parts (oid) AS (
    SELECT unnest(CAST(:oids AS oid[]))
    UNION
    SELECT objid FROM pg_depend JOIN parts ON refobjid = parts.oid
    WHERE classid = 'pg_class'::regclass AND refclassid = 'pg_class'::regclass AND deptype = 'a'
)
SELECT oid::bigint AS oid, format('%s.%I', relnamespace::regnamespace, relname) AS name,
    relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = :schema) AS in_schema
FROM pg_class JOIN parts USING (oid)
WHERE relkind IN ('r', 'p', 'f', 'S')
ORDER BY name
