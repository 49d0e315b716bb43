-- Up to version 15 a page that a backend adds to a file counts as written, and cannot be told from the others. So it does here.
SELECT buffers_clean AS cleaned, maxwritten_clean AS halts, buffers_alloc AS allocated, io.*,
    coalesce(extract(epoch FROM stats_reset) * 1000, 0)::bigint AS epoch
FROM pg_stat_bgwriter,
    (SELECT sum(writes) + sum(extends) AS by_backends,
         coalesce(extract(epoch FROM max(stats_reset)) * 1000, 0)::bigint AS backends_epoch
     FROM pg_stat_io WHERE object = 'relation' AND backend_type NOT IN ('checkpointer', 'background writer')) io
