-- Without pg_read_all_stats the workers are hidden, and their number is unknown, not 0.
SELECT CASE WHEN pg_has_role('pg_read_all_stats', 'USAGE')
        THEN (SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'autovacuum worker') END AS workers,
    current_setting('autovacuum_max_workers')::integer AS max_workers,
    extract(epoch FROM current_setting('autovacuum_naptime')::interval) AS nap_seconds
