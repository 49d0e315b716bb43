SELECT xact_commit AS commits, xact_rollback AS rollbacks, current_setting('track_counts')::boolean AS counted,
    coalesce(extract(epoch FROM stats_reset) * 1000, 0)::bigint AS epoch
FROM pg_stat_database
WHERE datname = current_database()
