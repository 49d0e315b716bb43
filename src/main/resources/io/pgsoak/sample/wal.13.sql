SELECT position AS wal_position_bytes, position AS wal_bytes, NULL AS wal_records, NULL AS wal_full_page_images, NULL AS wal_buffers_full,
    'WAL records, full-page images and full buffers' AS unavailable,
    'They need a primary with PostgreSQL 14 or later.' AS remedy
FROM (SELECT CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_lsn() END - '0/0' AS position) wal
