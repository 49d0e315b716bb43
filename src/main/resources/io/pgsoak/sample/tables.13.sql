-- A vacuum is known by its lock, since pg_stat_progress_vacuum hides the table from a role without pg_monitor.
SELECT c.oid::bigint AS oid, format('%I.%I', s.schemaname, s.relname) AS name, s.n_live_tup AS live, s.n_dead_tup AS dead,
    s.autovacuum_count AS autovacuums, s.vacuum_count AS vacuums,
    least(
        coalesce(o.threshold, current_setting('autovacuum_vacuum_threshold')::float8)
            + coalesce(o.scale_factor, current_setting('autovacuum_vacuum_scale_factor')::float8) * greatest(c.reltuples, 0),
        nullif(coalesce(o.max_threshold, current_setting('autovacuum_vacuum_max_threshold', true)::float8), -1)) AS trigger,
    c.oid IN (SELECT relation FROM pg_locks JOIN pg_stat_progress_vacuum USING (pid)
              WHERE mode = 'ShareUpdateExclusiveLock' AND granted AND datname = current_database()) AS vacuuming
FROM pg_stat_user_tables s
JOIN pg_class c ON c.oid = s.relid
CROSS JOIN LATERAL (
    SELECT max(option_value) FILTER (WHERE option_name = 'autovacuum_vacuum_threshold')::float8 AS threshold,
        max(option_value) FILTER (WHERE option_name = 'autovacuum_vacuum_scale_factor')::float8 AS scale_factor,
        max(option_value) FILTER (WHERE option_name = 'autovacuum_vacuum_max_threshold')::float8 AS max_threshold
    FROM pg_options_to_table(c.reloptions)) o
WHERE s.schemaname = :schema AND c.relkind = 'r' AND s.relname != 'pgsoak_dataset'
ORDER BY s.n_dead_tup DESC
LIMIT 100
