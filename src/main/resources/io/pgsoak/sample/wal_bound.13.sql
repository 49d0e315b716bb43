-- The most that pg_wal can hold by now, which needs no grant: max_wal_size, or what something keeps beyond that, but no
-- more than was ever written.
SELECT least(position, greatest(
        pg_size_bytes(current_setting('max_wal_size')),
        pg_size_bytes(current_setting('wal_keep_size')) + position - (redo_lsn - '0/0'),
        (SELECT position - (min(restart_lsn - '0/0')) FROM pg_replication_slots WHERE wal_status != 'lost'),
        (SELECT CASE WHEN last_archived_wal ~ '^[0-9A-F]{24}'
                THEN position - ('x' || substr(last_archived_wal, 9, 8))::bit(32)::bigint * 4294967296
                    - ('x' || substr(last_archived_wal, 17, 8))::bit(32)::bigint * segment
                WHEN last_archived_wal IS NULL AND failed_count > 0 THEN position END
         FROM pg_stat_archiver WHERE current_setting('archive_mode') != 'off'))) + segment AS bytes
FROM pg_control_checkpoint(), pg_size_bytes(current_setting('wal_segment_size')) segment,
    (SELECT CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_lsn() END - '0/0' AS position) wal
