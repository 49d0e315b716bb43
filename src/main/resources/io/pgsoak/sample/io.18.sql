-- In pages, as before 18. From 18 on, reads, writes and extends count requests, each of which may be for many pages.
SELECT CASE WHEN backend_type IN ('client backend', 'autovacuum worker', 'background writer', 'checkpointer')
        THEN backend_type ELSE 'other' END AS backend,
    sum(read_bytes / page) AS read, sum(write_bytes / page) AS write, sum(extend_bytes / page) AS extend,
    sum(fsyncs) AS fsync, sum(evictions) AS eviction,
    CASE WHEN current_setting('track_io_timing')::boolean
        THEN sum(coalesce(read_time, 0) + coalesce(write_time, 0) + coalesce(extend_time, 0) + coalesce(fsync_time, 0)) / 1000 END AS seconds,
    coalesce(extract(epoch FROM max(stats_reset)) * 1000, 0)::bigint AS epoch
FROM pg_stat_io, CAST(current_setting('block_size') AS int) page
WHERE object = 'relation'
GROUP BY 1
