SELECT buffers_clean AS cleaned, maxwritten_clean AS halts, buffers_alloc AS allocated,
    (SELECT sum(writes) FROM pg_stat_io
     WHERE object = 'relation' AND backend_type NOT IN ('checkpointer', 'background writer')) AS by_backends,
    coalesce(extract(epoch FROM stats_reset) * 1000, 0)::bigint AS epoch
FROM pg_stat_bgwriter
