SELECT blks_hit AS buffer_hits, blks_read AS buffer_reads, temp_files, temp_bytes, deadlocks,
    coalesce(extract(epoch FROM stats_reset) * 1000, 0)::bigint AS epoch
FROM pg_stat_database
WHERE datname = current_database()
