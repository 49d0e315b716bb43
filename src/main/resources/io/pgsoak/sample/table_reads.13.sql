-- How some tables are read, each with its partitions. No lock is taken.
WITH RECURSIVE tree (root, oid) AS (
    SELECT oid, oid FROM unnest(CAST(:oids AS oid[])) oid
    UNION ALL
    SELECT root, inhrelid FROM tree JOIN pg_inherits ON inhparent = tree.oid),
pgstattuple AS (
    SELECT format('%I.pgstatginindex', nspname) AS function FROM pg_proc p JOIN pg_namespace n ON n.oid = pronamespace
    JOIN pg_extension e ON extnamespace = n.oid AND extname = 'pgstattuple'
    WHERE proname = 'pgstatginindex' AND prolang = (SELECT oid FROM pg_language WHERE lanname = 'c')
        AND has_schema_privilege(n.oid, 'USAGE') AND has_function_privilege(p.oid, 'EXECUTE')
    LIMIT 1)
SELECT root::bigint AS oid, format('%I.%I', nspname, relname) AS name, sums.*
FROM (
    SELECT root, array_agg(oid::bigint) AS parts, sum(pg_stat_get_numscans(oid)) AS seq_scans, sum(pg_stat_get_tuples_returned(oid)) AS seq_scan,
        sum(pg_stat_get_tuples_fetched(oid) + coalesce(fetched, 0)) AS index_scan, sum(entries) AS entries,
        sum(pg_stat_get_live_tuples(oid)) AS live, sum(pg_stat_get_dead_tuples(oid)) AS dead, sum(pg_stat_get_ins_since_vacuum(oid)) AS inserted,
        sum(pg_stat_get_analyze_count(oid) + pg_stat_get_autoanalyze_count(oid)) AS analyzes,
        max(gin_index) AS gin_index, max(brin_index) AS brin_index,
        'SELECT sum((' || (TABLE pgstattuple) || '(i::regclass)).pending_pages) AS pages FROM unnest(ARRAY['
            || string_agg(gin_oids, ',') || ']::oid[]) i' AS pending_query
    FROM tree, LATERAL (
        SELECT sum(pg_stat_get_tuples_fetched(indexrelid)) AS fetched, sum(pg_stat_get_tuples_returned(indexrelid)) AS entries,
            max(name) FILTER (WHERE pending) AS gin_index, string_agg(indexrelid::text, ',') FILTER (WHERE pending) AS gin_oids,
            max(name) FILTER (WHERE amname = 'brin') AS brin_index
        FROM pg_index JOIN pg_class i ON i.oid = indexrelid JOIN pg_namespace n ON n.oid = relnamespace JOIN pg_am a ON a.oid = relam,
            LATERAL (SELECT format('%I.%I', nspname, relname) AS name, amname = 'gin' AND coalesce(
                (SELECT option_value::boolean FROM pg_options_to_table(reloptions) WHERE option_name = 'fastupdate'), true) AS pending) known
        WHERE indrelid = tree.oid AND relkind = 'i' AND indisvalid) indexes
    GROUP BY root) sums
JOIN pg_class c ON c.oid = root
JOIN pg_namespace n ON n.oid = relnamespace
