SELECT buffers_clean AS cleaned, buffers_backend AS by_backends, maxwritten_clean AS halts, buffers_alloc AS allocated,
    coalesce(extract(epoch FROM stats_reset) * 1000, 0)::bigint AS epoch,
    coalesce(extract(epoch FROM stats_reset) * 1000, 0)::bigint AS backends_epoch
FROM pg_stat_bgwriter
