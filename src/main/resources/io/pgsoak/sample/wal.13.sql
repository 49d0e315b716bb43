SELECT CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_lsn() END - '0/0' AS position,
    NULL::bigint AS records, NULL::bigint AS full_page_images, NULL::bigint AS buffers_full, 0 AS epoch
