SELECT 'bgwriter' AS writer, buffers_clean AS bgwriter_buffers, maxwritten_clean AS bgwriter_halts, buffers_alloc AS buffers_allocated,
    coalesce(extract(epoch FROM stats_reset) * 1000, 0)::bigint AS epoch
FROM pg_stat_bgwriter
UNION ALL
SELECT 'backend', buffers_backend, NULL, NULL, coalesce(extract(epoch FROM stats_reset) * 1000, 0)::bigint
FROM pg_stat_bgwriter
