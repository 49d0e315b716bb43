SELECT pg_is_in_recovery() AS recovering, current_setting('hot_standby_feedback')::boolean AS feedback,
    greatest(pg_last_wal_receive_lsn() - pg_last_wal_replay_lsn(), 0) AS unreplayed,
    extract(epoch FROM current_setting('recovery_min_apply_delay')::interval) AS apply_delay,
    confl_snapshot, confl_lock, confl_bufferpin, confl_deadlock, confl_tablespace
FROM pg_stat_database_conflicts WHERE datname = current_database()
