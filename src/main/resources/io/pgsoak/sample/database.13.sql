SELECT pg_database_size(datid) AS bytes, blks_hit, blks_read, temp_files, temp_bytes, deadlocks,
    coalesce(extract(epoch FROM stats_reset) * 1000, 0)::bigint AS epoch
FROM pg_stat_database
WHERE datname = current_database()
