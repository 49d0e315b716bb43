-- The size is null unless it is due, or the WAL has reached a position.
SELECT position, (SELECT reltuples::bigint FROM pg_class WHERE oid = 'pg_class'::regclass) AS relations,
    CASE WHEN :due OR position >= :position THEN pg_database_size(current_database()) END AS bytes
FROM (SELECT CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_lsn() END - '0/0' AS position) wal
