SELECT current_setting('archive_mode') != 'off' AS enabled, archived_count AS archived, failed_count AS failed,
    coalesce(extract(epoch FROM stats_reset) * 1000, 0)::bigint AS epoch
FROM pg_stat_archiver
