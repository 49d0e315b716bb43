-- Without pg_read_all_stats the workers are hidden, and a standby has none: their number is then unknown, not 0.
SELECT CASE WHEN pg_has_role('pg_read_all_stats', 'USAGE') AND NOT pg_is_in_recovery()
        THEN (SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'autovacuum worker') END AS autovacuum_workers,
    -- From version 18 the first may be set above the second, to no effect.
    least(current_setting('autovacuum_max_workers')::integer, current_setting('autovacuum_worker_slots', true)::integer) AS autovacuum_max_workers,
    extract(epoch FROM current_setting('autovacuum_naptime')::interval) AS autovacuum_naptime_seconds,
    current_setting('autovacuum_freeze_max_age')::integer AS freeze_max_age_xids,
    current_setting('autovacuum_multixact_freeze_max_age')::integer AS freeze_max_age_multixacts,
    pg_snapshot_xmax(pg_current_snapshot())::text::numeric AS xids_assigned,
    -- The age of the first multixact rises with each that is given out, in 32 bits.
    mxid_age('1')::bigint & 4294967295 AS multixacts_assigned,
    max(age(datfrozenxid)) AS server_age_xids, max(mxid_age(datminmxid)) AS server_age_multixacts
FROM pg_database
-- What an interrupted DROP DATABASE leaves is never frozen again, and the server's limits ignore it.
WHERE datconnlimit != -2
