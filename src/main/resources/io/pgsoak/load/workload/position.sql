-- Where a primary's transaction ids and its WAL stand. It needs no grant, and gives no row on a standby.
SELECT system_identifier AS system,
    hashtextextended(concat(extract(epoch FROM pg_postmaster_start_time()), ' ', pg_last_wal_replay_lsn()), system_identifier) AS start,
    ('x' || left(pg_walfile_name(pg_current_wal_insert_lsn()), 8))::bit(32)::bigint AS timeline,
    next_xid,
    (SELECT id FROM generate_series(next_xid - 1, greatest(next_xid - 64, 3), -1) id
     WHERE pg_xact_status(id::text::xid8) = 'committed' LIMIT 1) AS committed_xid,
    (pg_current_wal_insert_lsn() - '0/0')::bigint AS lsn,
    (pg_last_wal_replay_lsn() - '0/0')::bigint AS recovered_lsn,
    current_setting('synchronous_commit') != 'off' AS synchronous
FROM pg_control_system(), CAST(CAST(pg_snapshot_xmax(pg_current_snapshot()) AS text) AS bigint) next_xid
WHERE NOT pg_is_in_recovery()
