-- Users' objects, all of them or those with some OIDs, each with a version that changes when it is emptied or replaced, and
-- the table that it belongs to.
SELECT id::bigint AS oid, version, coalesce(owner, id)::bigint AS owner, catalog::bigint
FROM (
    SELECT tableoid, oid, CASE relkind WHEN 'r' THEN concat_ws(' ', relfilenode, (SELECT count(*) FROM pg_attribute WHERE attrelid = c.oid AND attisdropped)) ELSE '' END, CASE relkind
            WHEN 'i' THEN (SELECT indrelid FROM pg_index WHERE indexrelid = c.oid) END
    FROM pg_class c WHERE relpersistence != 't' AND relnamespace != 'pg_toast'::regnamespace
    UNION ALL SELECT tableoid, oid, md5(ev_action::text), ev_class FROM pg_rewrite
    UNION ALL SELECT tableoid, oid, xmin::text, NULL FROM pg_proc WHERE pronamespace NOT IN (SELECT oid FROM pg_namespace WHERE nspname ~ '^pg_')
    UNION ALL SELECT tableoid, oid, '', NULL FROM pg_type WHERE typtype IN ('d', 'e', 'r')
    UNION ALL SELECT tableoid, oid, '', conrelid FROM pg_constraint
    UNION ALL SELECT tableoid, oid, tgfoid::text, tgrelid FROM pg_trigger WHERE NOT tgisinternal
    UNION ALL SELECT tableoid, oid, '', adrelid FROM pg_attrdef
    UNION ALL SELECT tableoid, oid, '', polrelid FROM pg_policy
    UNION ALL SELECT tableoid, oid, '', stxrelid FROM pg_statistic_ext
    UNION ALL SELECT tableoid, oid, '', NULL FROM pg_publication
    UNION ALL SELECT tableoid, oid, '', NULL FROM pg_event_trigger
    UNION ALL SELECT tableoid, oid, '', NULL FROM pg_foreign_server
    UNION ALL SELECT tableoid, oid, '', NULL FROM pg_extension
    UNION ALL SELECT tableoid, oid, '', NULL FROM pg_namespace WHERE nspname !~ '^pg_'
) objects (catalog, id, version, owner)
WHERE (id >= 16384 OR id = 2200) AND @wanted
