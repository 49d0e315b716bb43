SELECT CASE WHEN backend_type IN ('client backend', 'autovacuum worker', 'background writer', 'checkpointer')
        THEN backend_type ELSE 'other' END AS backend,
    sum(reads) AS read, sum(writes) AS write, sum(extends) AS extend, sum(fsyncs) AS fsync, sum(evictions) AS eviction,
    CASE WHEN current_setting('track_io_timing')::boolean
        THEN sum(coalesce(read_time, 0) + coalesce(write_time, 0) + coalesce(extend_time, 0) + coalesce(fsync_time, 0)) / 1000 END AS seconds,
    coalesce(extract(epoch FROM max(stats_reset)) * 1000, 0)::bigint AS epoch
FROM pg_stat_io
WHERE object = 'relation'
GROUP BY 1
