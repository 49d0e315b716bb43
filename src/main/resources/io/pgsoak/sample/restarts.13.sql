SELECT pg_postmaster_start_time()::text AS started,
    -- Without pg_monitor a process's type is hidden. Some of these come and go, but only a crash replaces them all.
    ARRAY(SELECT pid FROM pg_stat_activity WHERE usesysid IS NULL AND datid IS NULL) AS processes,
    (SELECT stats_reset::text FROM pg_stat_database WHERE datname = current_database()) AS database,
    (SELECT stats_reset::text FROM pg_stat_bgwriter) AS bgwriter,
    (SELECT stats_reset::text FROM pg_stat_archiver) AS archiver
