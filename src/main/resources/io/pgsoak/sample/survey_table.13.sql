-- No row if the table is gone or has no data yet, or is unlogged and this a standby.
SELECT format('%I.%I', n.nspname, c.relname) AS name, quote_ident(n.nspname) AS schema,
    pg_relation_size(c.oid) / 8192 AS pages, c.reltoastrelid::bigint AS toast,
    coalesce(pg_relation_size(nullif(c.reltoastrelid, 0)) / 8192, 0) AS toast_pages,
    coalesce((SELECT option_value::float8 FROM pg_options_to_table(c.reloptions) WHERE option_name = 'fillfactor'), 100) AS fillfactor,
    c.relam = (SELECT oid FROM pg_am WHERE amname = 'heap') AND current_setting('block_size') = '8192' AS known_layout,
    has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT') AND NOT row_security_active(c.oid) AS readable,
    -- To plan any query, the planner folds the constants in the table's indexes, statistics and constraints, functions and all.
    EXISTS (
        SELECT FROM pg_depend t JOIN pg_depend f USING (classid, objid) JOIN pg_proc p ON p.oid = f.refobjid
        WHERE t.refclassid = 'pg_class'::regclass AND t.refobjid = c.oid AND f.refclassid = 'pg_proc'::regclass
            AND classid IN ('pg_class'::regclass, 'pg_statistic_ext'::regclass, 'pg_constraint'::regclass)
            AND proowner NOT IN (SELECT oid FROM pg_roles WHERE rolsuper OR rolname = current_user)) AS runs_others_code,
    pg_has_role('pg_stat_scan_tables', 'USAGE') AS may_scan, a.*
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
CROSS JOIN LATERAL (
    -- A virtual generated column is not stored.
    SELECT array_agg(quote_ident(attname) ORDER BY attnum) FILTER (WHERE attstorage = 'p' AND NOT attisdropped) AS plain_columns,
        array_agg(quote_ident(attname) ORDER BY attnum) FILTER (WHERE attstorage != 'p' AND NOT attisdropped) AS toastable_columns,
        count(*) FILTER (WHERE attisdropped) AS dropped_columns, bool_or(atthasmissing) AS has_missing_values
    FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND attgenerated != 'v'
) a
WHERE c.oid = CAST(:oid AS oid) AND c.relispopulated AND (c.relpersistence = 'p' OR NOT pg_is_in_recovery())
