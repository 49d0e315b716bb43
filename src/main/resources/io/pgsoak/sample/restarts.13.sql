SELECT pg_postmaster_start_time()::text AS started,
    -- Without pg_monitor a process's type is hidden, but the oldest of those without a user is replaced in a crash too.
    coalesce((SELECT min(pid) FROM pg_stat_activity WHERE backend_type = 'checkpointer'),
             (SELECT min(pid) FROM pg_stat_activity WHERE usesysid IS NULL AND datid IS NULL)) AS checkpointer,
    (SELECT stats_reset::text FROM pg_stat_database WHERE datname = current_database()) AS database,
    (SELECT stats_reset::text FROM pg_stat_bgwriter) AS bgwriter,
    (SELECT stats_reset::text FROM pg_stat_archiver) AS archiver
