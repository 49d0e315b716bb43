-- A reset of the statistics does not touch the position. A standby writes no WAL of its own, so its counters are unknown, not 0.
SELECT position AS wal_position_bytes, position AS wal_bytes, NULL AS wal_records, NULL AS wal_full_page_images, NULL AS wal_buffers_full,
    0 AS epoch, CASE WHEN pg_is_in_recovery() THEN 'WAL records, full-page images and full buffers' END AS unavailable,
    'They need a primary with PostgreSQL 14 or later.' AS remedy
FROM (SELECT CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_lsn() END - '0/0' AS position) wal
UNION ALL
SELECT NULL, NULL, wal_records, wal_fpi, wal_buffers_full, coalesce(extract(epoch FROM stats_reset) * 1000, 0)::bigint, NULL, NULL
FROM pg_stat_wal
WHERE NOT pg_is_in_recovery()
