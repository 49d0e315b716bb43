-- The statements that free the partitions and sequences of others from some tables, with which they would be dropped. A
-- part is ours if it has our mark, was created with its table, or is one of the partitions that ingest makes as it runs.
WITH RECURSIVE parts (oid, parent, ours) AS (
    SELECT unnest(CAST(:oids AS oid[])), 0::oid, true
    UNION ALL
    SELECT part.oid, parent.oid,
        coalesce(obj_description(part.oid, 'pg_class') IN (
                :mark || part.relname, :mark || (SELECT nspname FROM pg_namespace WHERE oid = part.relnamespace) || '.' || part.relname || :suffix), false)
            OR (SELECT xmin FROM pg_attribute WHERE attrelid = part.oid AND attnum = -1)
                = (SELECT xmin FROM pg_attribute WHERE attrelid = parent.oid AND attnum = -1)
            OR parent.relname = 'readings' AND part.relname ~ '^readings_[0-9]+$' AND part.relnamespace = parent.relnamespace
    FROM parts
    JOIN pg_class parent ON parent.oid = parts.oid AND ours
    JOIN pg_depend ON refobjid = parent.oid AND classid = 'pg_class'::regclass AND refclassid = classid AND deptype = 'a'
    JOIN pg_class part ON part.oid = objid AND part.relkind IN ('r', 'p', 'f', 'S')
)
SELECT CASE relkind WHEN 'S' THEN format('ALTER SEQUENCE %s OWNED BY NONE', oid::regclass)
    ELSE format('ALTER TABLE %s DETACH PARTITION %s', parent::regclass, oid::regclass) END
FROM parts JOIN pg_class USING (oid)
WHERE ours IS NOT TRUE
