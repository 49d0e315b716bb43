-- The users' tables that come after an OID, a few hundred at a time.
WITH RECURSIVE types (oid, base, modifier, required, domains) AS (
    SELECT oid, typbasetype, typtypmod, typnotnull, ARRAY[oid] FROM pg_type WHERE typtype = 'd'
    UNION ALL
    SELECT types.oid, typbasetype, greatest(modifier, typtypmod), required OR typnotnull, domains || t.oid
    FROM types JOIN pg_type t ON t.oid = base AND typtype = 'd'),
domains AS MATERIALIZED (SELECT DISTINCT ON (oid) * FROM types ORDER BY oid, cardinality(domains) DESC)
SELECT c.oid::bigint AS oid, nspname AS schema, relname, format('%I.%I', nspname, relname) AS name,
    coalesce((SELECT inhparent::bigint FROM pg_inherits WHERE inhrelid = c.oid AND relispartition), 0) AS parent,
    coalesce(pg_get_expr(relpartbound, c.oid), '') AS bound,
    CASE WHEN relkind = 'p' THEN pg_get_partkeydef(c.oid) ELSE '' END AS partition_key,
    coalesce((SELECT option_value::int FROM pg_options_to_table(reloptions) WHERE option_name = 'fillfactor'), 100) AS fillfactor,
    has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT') AS readable,
    (SELECT coalesce(json_agg(q ORDER BY attnum), '[]') FROM (
        SELECT attnum, attname AS name, quote_ident(attname) AS quoted, format_type(atttypid, atttypmod) AS type,
            e.typname AS base, e.typcategory AS category, e.typlen AS length, e.oid != b.oid AS is_array,
            greatest(atttypmod, d.modifier) AS modifier, attnotnull OR coalesce(d.required, false) AS required,
            coalesce(pg_get_expr(adbin, adrelid), '') AS default_value, attidentity != '' AS identity, attgenerated != '' AS generated,
            coalesce((SELECT min(seqrelid::regclass::text) FROM pg_depend JOIN pg_sequence ON seqrelid = objid
                WHERE classid = 'pg_class'::regclass AND refclassid = classid AND refobjid = c.oid AND refobjsubid = attnum
                    AND seqincrement = 1 AND seqmin <= 1 AND seqcache = 1 AND seqmax >= 32767), '') AS sequence,
            ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = e.oid ORDER BY enumsortorder) AS labels,
            (SELECT coalesce(json_agg(json_build_object('owner', 'DOMAIN ' || contypid::regtype, 'name', quote_ident(conname),
                'definition', pg_get_constraintdef(oid))), '[]') FROM pg_constraint WHERE contypid = ANY (d.domains) AND contype = 'c') AS checks
        FROM pg_attribute
        LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
        LEFT JOIN domains d ON d.oid = atttypid
        JOIN pg_type b ON b.oid = coalesce(d.base, atttypid)
        JOIN pg_type e ON e.oid = CASE WHEN b.typcategory = 'A' THEN b.typelem ELSE b.oid END
        WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped) q) AS columns,
    (SELECT coalesce(json_agg(q ORDER BY NOT is_primary, cardinality(columns), name), '[]') FROM (
        SELECT indexrelid::regclass::text AS name, indisprimary AS is_primary, indisunique OR indisexclusion AS is_unique,
            NOT indimmediate AS deferrable, indpred IS NOT NULL AS partial, amname = 'btree' AND indexprs IS NULL AS plain,
            substring(pg_get_indexdef(indexrelid) FROM ' USING \w+ (\(.*)') AS definition,
            ARRAY(SELECT attname FROM unnest(indkey[:indnkeyatts - 1]) WITH ORDINALITY k (number, place)
                JOIN pg_attribute ON attrelid = indrelid AND attnum = number ORDER BY place) AS columns,
            coalesce(pg_get_expr(indexprs, indrelid), '') AS expressions
        FROM pg_index JOIN pg_class i ON i.oid = indexrelid JOIN pg_am a ON a.oid = i.relam
        WHERE indrelid = c.oid AND indisvalid) q) AS indexes,
    (SELECT coalesce(json_agg(q ORDER BY conname), '[]') FROM (
        SELECT conname, confrelid::bigint AS parent, confdeltype AS on_delete,
            ARRAY(SELECT attname FROM unnest(conkey) WITH ORDINALITY k (number, place)
                JOIN pg_attribute ON attrelid = conrelid AND attnum = number ORDER BY place) AS columns,
            ARRAY(SELECT attname FROM unnest(confkey) WITH ORDINALITY k (number, place)
                JOIN pg_attribute ON attrelid = confrelid AND attnum = number ORDER BY place) AS referenced
        FROM pg_constraint WHERE conrelid = c.oid AND contype = 'f' AND conparentid = 0) q) AS foreign_keys,
    (SELECT coalesce(json_agg(json_build_object('owner', 'TABLE ' || conrelid::regclass, 'name', quote_ident(conname),
        'definition', pg_get_constraintdef(oid)) ORDER BY conname), '[]')
        FROM pg_constraint WHERE conrelid = c.oid AND contype = 'c' AND coninhcount = 0) AS checks,
    (SELECT coalesce(json_agg(json_build_object('routine', proname, 'on_insert', tgtype & 4 > 0, 'on_delete', tgtype & 8 > 0,
        'on_update', tgtype & 16 > 0)), '[]')
        FROM pg_trigger JOIN pg_proc p ON p.oid = tgfoid WHERE tgrelid = c.oid AND NOT tgisinternal AND tgenabled IN ('O', 'A')) AS triggers
FROM (
    SELECT * FROM pg_class c
    WHERE oid > @after AND relkind IN ('r', 'p') AND relpersistence != 't' AND relname NOT IN ('pgsoak_dataset', 'pgsoak_load_steps')
        AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND objsubid = 0 AND deptype = 'e')
    ORDER BY oid LIMIT 500) c
JOIN pg_namespace n ON n.oid = relnamespace
ORDER BY c.oid
