-- Each sequence with the last value that it can give: its own, or that of the narrowest column which it feeds or which
-- refers to one that it feeds. A default that computes with the value does not count. Without OIDs it gives all.
WITH RECURSIVE wanted AS MATERIALIZED (
    SELECT * FROM pg_sequence WHERE seqrelid = ANY (CAST(:oids AS oid[])) OR :oids = '{}'),
fed (sequence, relid, attnum) AS (
    SELECT objid, refobjid, refobjsubid::smallint FROM pg_depend JOIN wanted ON seqrelid = objid
    WHERE classid = 'pg_class'::regclass AND refclassid = 'pg_class'::regclass AND refobjsubid > 0
    UNION
    SELECT refobjid, adrelid, adnum FROM pg_attrdef a
    JOIN pg_depend ON classid = 'pg_attrdef'::regclass AND objid = a.oid AND refclassid = 'pg_class'::regclass
    JOIN wanted ON seqrelid = refobjid
    WHERE adbin::text NOT LIKE '%OPEXPR%'
    UNION
    SELECT sequence, conrelid, conkey[array_position(confkey, attnum)] FROM fed
    JOIN pg_constraint ON confrelid = relid AND contype = 'f' AND attnum = ANY (confkey)),
columns AS (
    SELECT DISTINCT ON (sequence) sequence, format('%I.%I', nspname, relname) AS table_name, quote_ident(attname) AS column_name,
        format_type(base, modifier) AS type, most
    FROM fed JOIN pg_attribute a ON attrelid = relid AND a.attnum = fed.attnum JOIN pg_type t ON t.oid = atttypid
    JOIN pg_class c ON c.oid = relid JOIN pg_namespace n ON n.oid = relnamespace,
        LATERAL (SELECT coalesce(nullif(typbasetype, 0), atttypid) AS base, greatest(typtypmod, atttypmod) AS modifier) resolved,
        LATERAL (SELECT CASE base WHEN 'smallint'::regtype THEN 32767 WHEN 'integer'::regtype THEN 2147483647
            WHEN 'numeric'::regtype THEN CASE WHEN modifier > 0 THEN round(10::numeric ^ (((modifier - 4) >> 16) - ((modifier - 4) & 1023))) - 1 END END AS most) bound
    ORDER BY sequence, most, relispartition, relid)
SELECT seqrelid::bigint AS oid, format('%I.%I', nspname, relname) AS name, quote_ident(nspname) AS schema,
    coalesce(table_name, format('%I.%I', nspname, relname)) AS subject, direction, (direction * least(own, most))::text AS last,
    CASE WHEN most <= own + 1 THEN column_name END AS narrow_column, type, own < 9e18 AS own_limit,
    CASE WHEN relkind = 'S' THEN has_sequence_privilege(seqrelid, 'SELECT, USAGE') END AS readable
FROM wanted JOIN pg_class c ON c.oid = seqrelid JOIN pg_namespace n ON n.oid = relnamespace
LEFT JOIN columns ON sequence = seqrelid,
    LATERAL (SELECT sign(seqincrement)::integer AS direction, CASE WHEN seqincrement > 0 THEN seqmax::numeric ELSE -seqmin::numeric END AS own) known
WHERE (NOT seqcycle OR most < own)
    AND (relpersistence = 'p' OR relpersistence = 'u' AND NOT pg_is_in_recovery())
ORDER BY least(own, most)
LIMIT 50000
