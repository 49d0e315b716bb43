-- Up to version 15 a page that a backend adds to a file counts as written, and cannot be told from the others. So it does here.
SELECT 'bgwriter' AS writer, buffers_clean AS bgwriter_buffers, maxwritten_clean AS bgwriter_halts, buffers_alloc AS buffers_allocated,
    coalesce(extract(epoch FROM stats_reset) * 1000, 0)::bigint AS epoch
FROM pg_stat_bgwriter
UNION ALL
SELECT 'backend', sum(writes) + sum(extends), NULL, NULL,
    coalesce(extract(epoch FROM max(stats_reset)) * 1000, 0)::bigint
FROM pg_stat_io
WHERE object = 'relation' AND backend_type NOT IN ('checkpointer', 'background writer')
