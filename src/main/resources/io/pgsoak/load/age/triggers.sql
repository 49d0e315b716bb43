-- The user's triggers that fire on a table and on its partitions, and whether each does so always.
SELECT nspname AS schema, relname AS table_name, tgname AS name, tgenabled = 'A' AS always
FROM pg_trigger
JOIN pg_class c ON c.oid = tgrelid
JOIN pg_namespace n ON n.oid = relnamespace
WHERE tgenabled IN ('O', 'A') AND tgconstraint NOT IN (SELECT oid FROM pg_constraint WHERE contype != 't')
    -- A partitioned table's row triggers fire as the copies that its partitions have.
    AND (relkind = 'r' OR tgtype & 1 = 0)
    AND tgrelid = ANY (CAST(:oid AS oid) || ARRAY(SELECT relid::oid FROM pg_partition_tree(CAST(:oid AS oid))))
