-- A standby's checkpoints are restartpoints, which earlier versions count in the same columns.
SELECT num_timed + restartpoints_timed AS timed, num_requested + restartpoints_req AS requested, buffers_written AS buffers,
    write_time / 1000 AS write_seconds, sync_time / 1000 AS sync_seconds,
    coalesce(extract(epoch FROM stats_reset) * 1000, 0)::bigint AS epoch,
    checkpoint_lsn::text AS last_checkpoint, extract(epoch FROM now() - checkpoint_time) * 1000 AS last_began_millis_ago,
    (SELECT wait_event IS DISTINCT FROM 'CheckpointerMain' FROM pg_stat_activity WHERE backend_type = 'checkpointer') AS running,
    CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_lsn() END::text AS position,
    pg_is_in_recovery() AS standby,
    extract(epoch FROM current_setting('checkpoint_timeout')::interval) AS timeout_seconds
FROM pg_stat_checkpointer, pg_control_checkpoint()
