-- The columns of a table that can be written, with the sequence that gives each its values.
SELECT attname AS name, format_type(atttypid, atttypmod) AS type,
    (WITH RECURSIVE bases AS (
        SELECT typname, typbasetype FROM pg_type WHERE oid = atttypid
        UNION ALL SELECT t.typname, t.typbasetype FROM pg_type t JOIN bases ON t.oid = bases.typbasetype)
    SELECT typname FROM bases WHERE typbasetype = 0) AS base,
    coalesce((
        SELECT min(seqrelid::bigint) FROM pg_sequence WHERE seqrelid IN (
            SELECT objid FROM pg_depend
            WHERE classid = 'pg_class'::regclass AND refclassid = 'pg_class'::regclass AND refobjid = attrelid AND refobjsubid = attnum
            UNION ALL
            SELECT refobjid FROM pg_depend JOIN pg_attrdef d ON classid = 'pg_attrdef'::regclass AND objid = d.oid
            WHERE adrelid = attrelid AND adnum = attnum AND refclassid = 'pg_class'::regclass)), 0) AS sequence,
    attidentity = 'a' AS always_identity,
    EXISTS (
        SELECT FROM pg_partition_tree(CAST(:oid AS oid)) JOIN pg_partitioned_table ON partrelid = relid AND partstrat = 'l'
        JOIN pg_attribute part ON part.attrelid = relid AND part.attnum = ANY (partattrs)
        WHERE part.attname = pg_attribute.attname) AS listed
FROM pg_attribute
WHERE attrelid = CAST(:oid AS oid) AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
ORDER BY attnum
