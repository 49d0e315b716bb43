-- As on 16, in pages. From 18 on, writes and extends count requests, each of which may be for many pages.
SELECT buffers_clean AS cleaned, maxwritten_clean AS halts, buffers_alloc AS allocated, io.*,
    coalesce(extract(epoch FROM stats_reset) * 1000, 0)::bigint AS epoch
FROM pg_stat_bgwriter,
    (SELECT (sum(write_bytes) + sum(extend_bytes)) / current_setting('block_size')::int AS by_backends,
         coalesce(extract(epoch FROM max(stats_reset)) * 1000, 0)::bigint AS backends_epoch
     FROM pg_stat_io WHERE object = 'relation' AND backend_type NOT IN ('checkpointer', 'background writer')) io
