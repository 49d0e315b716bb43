SELECT c.oid::bigint AS oid, pg_relation_size(c.oid) / 8192 AS pages,
    coalesce((SELECT option_value::float8 FROM pg_options_to_table(c.reloptions) WHERE option_name = 'fillfactor'), 90) AS fillfactor,
    ARRAY(SELECT pg_get_indexdef(c.oid, k, false) FROM generate_series(1, i.indnatts) k ORDER BY k) AS keys,
    pg_get_expr(i.indpred, i.indrelid) AS predicate,
    -- Built-in objects are pinned, and nothing records a dependency on them.
    EXISTS (SELECT FROM pg_depend d
            WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid
                AND (d.refclassid IN ('pg_proc'::regclass, 'pg_operator'::regclass)
                     OR d.refclassid = 'pg_type'::regclass AND d.refobjid NOT IN (SELECT oid FROM pg_type WHERE typtype = 'e'))) AS runs_users_code,
    -- A build merges equal keys unless the index is unique, has INCLUDE columns, or has a key whose equal values may differ.
    NOT i.indisunique AND i.indnatts = i.indnkeyatts AND k.equal_image
        AND coalesce((SELECT option_value::boolean FROM pg_options_to_table(c.reloptions) WHERE option_name = 'deduplicate_items'), true) AS deduplicates,
    -- Whether a plain = on its keys will use it.
    k.built_in AND pg_get_indexdef(c.oid) NOT LIKE '% COLLATE %' AS searchable
FROM pg_index i
JOIN pg_class c ON c.oid = i.indexrelid
CROSS JOIN LATERAL (
    SELECT bool_and(EXISTS (SELECT FROM pg_amproc WHERE amprocfamily = o.opcfamily AND amproclefttype = o.opcintype AND amprocnum = 4)
                    AND coalesce(l.collisdeterministic, true)) AS equal_image,
        bool_and(o.opcnamespace = 'pg_catalog'::regnamespace) AS built_in
    FROM unnest(i.indclass::oid[], i.indcollation::oid[]) AS key (class, coll)
    JOIN pg_opclass o ON o.oid = key.class
    LEFT JOIN pg_collation l ON l.oid = key.coll
) k
WHERE i.indrelid = CAST(:oid AS oid) AND i.indisvalid AND c.relam = (SELECT oid FROM pg_am WHERE amname = 'btree')
