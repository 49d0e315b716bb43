SELECT extract(epoch FROM clock_timestamp()) AS seconds, current_setting('server_version_num')::int / 10000 AS major,
    pg_is_in_recovery() AS standby, current_setting('track_counts')::boolean AS counts,
    CASE WHEN NOT pg_is_in_recovery() THEN pg_current_wal_insert_lsn() - '0/0' ELSE 0 END AS wal_position,
    pg_snapshot_xmax(pg_current_snapshot())::text::bigint AS next_xid, xact_commit + xact_rollback AS transactions,
    pg_postmaster_start_time()::text AS epoch, pg_has_role('pg_read_all_stats', 'USAGE') AS sees_all,
    coalesce((SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'pg_stat_statements'
        AND EXISTS (SELECT FROM pg_settings WHERE name = 'pg_stat_statements.max')), '') AS statements_schema
FROM pg_stat_database
WHERE datname = current_database()
