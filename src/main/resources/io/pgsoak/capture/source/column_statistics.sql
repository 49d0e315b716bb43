-- Shares and counts alone. The values in pg_stats are not read.
SELECT format('%I.%I', schemaname, tablename) AS table_name, attname AS name, null_frac AS null_share, avg_width AS width,
    n_distinct AS distinct_count, coalesce(correlation, 0) AS correlation, coalesce(most_common_freqs[1], 0) AS top_share
FROM pg_stats
WHERE NOT inherited AND schemaname NOT IN ('pg_catalog', 'information_schema')
