-- The indexes of a table and of its partitions, with their key columns in order, and then those of their expressions.
SELECT c.oid::bigint AS oid, nspname AS schema, relname AS name, indisunique OR indisexclusion AS is_unique,
    relkind = 'i' AND relam = (SELECT oid FROM pg_am WHERE amname = 'btree') AS btree,
    coalesce((SELECT option_value::int FROM pg_options_to_table(reloptions) WHERE option_name = 'fillfactor'), 0) AS fillfactor,
    ARRAY(
        SELECT attname::text FROM (
            SELECT number, place FROM unnest(indkey::int2[]) WITH ORDINALITY AS keys (number, place) WHERE place <= indnkeyatts
            UNION ALL
            SELECT refobjsubid, 100 FROM pg_depend
            WHERE indexprs IS NOT NULL AND classid = 'pg_class'::regclass AND objid = indexrelid AND refobjid = indrelid) used
        JOIN pg_attribute ON attrelid = indrelid AND attnum = number
        ORDER BY place) AS columns
FROM pg_index
JOIN pg_class c ON c.oid = indexrelid
JOIN pg_namespace n ON n.oid = relnamespace
WHERE indisvalid AND indrelid = ANY (CAST(:oid AS oid) || ARRAY(SELECT relid::oid FROM pg_partition_tree(CAST(:oid AS oid))))
