-- A standby writes no WAL of its own, so its counters are unknown, not 0.
SELECT CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_lsn() END - '0/0' AS position,
    wal_records AS records, wal_fpi AS full_page_images, wal_buffers_full AS buffers_full,
    coalesce(extract(epoch FROM stats_reset) * 1000, 0)::bigint AS epoch
FROM (SELECT) one
LEFT JOIN pg_stat_wal ON NOT pg_is_in_recovery()
