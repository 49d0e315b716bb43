-- Version 17 renamed the caches.
SELECT cache, outcome, sum(pages) AS slru_pages, coalesce(extract(epoch FROM max(stats_reset)) * 1000, 0)::bigint AS epoch
FROM pg_stat_slru
JOIN (VALUES ('subtransactions', 'subtrans%'), ('multixacts', 'multixact%'), ('notifications', 'notify')) caches (cache, pattern) ON name ILIKE pattern
CROSS JOIN LATERAL (VALUES ('hit', blks_hit), ('read', blks_read)) counts (outcome, pages)
GROUP BY cache, outcome
