-- As on 16, in pages. From 18 on, writes and extends count requests, each of which may be for many pages.
SELECT 'bgwriter' AS writer, buffers_clean AS bgwriter_buffers, maxwritten_clean AS bgwriter_halts, buffers_alloc AS buffers_allocated,
    coalesce(extract(epoch FROM stats_reset) * 1000, 0)::bigint AS epoch
FROM pg_stat_bgwriter
UNION ALL
SELECT 'backend', (sum(write_bytes) + sum(extend_bytes)) / current_setting('block_size')::int, NULL, NULL,
    coalesce(extract(epoch FROM max(stats_reset)) * 1000, 0)::bigint
FROM pg_stat_io
WHERE object = 'relation' AND backend_type NOT IN ('checkpointer', 'background writer')
