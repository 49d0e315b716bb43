SELECT current_setting('archive_mode') != 'off' AS enabled, archived_count AS archived, failed_count AS failed,
    coalesce(extract(epoch FROM stats_reset) * 1000, 0)::bigint AS epoch,
    coalesce(last_failed_time > coalesce(last_archived_time, '-infinity'), false) AS failing,
    pg_size_bytes(current_setting('max_wal_size')) AS max_wal_bytes, pg_size_bytes(current_setting('wal_segment_size')) AS segment_bytes,
    (SELECT max(CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_lsn() END - restart_lsn)
     FROM pg_replication_slots WHERE wal_status != 'lost') AS slot_bytes
FROM pg_stat_archiver
