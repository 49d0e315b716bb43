-- The sessions that have done something of late.
SELECT pid, state, coalesce(xact_start::text, '') AS transaction, query_start::text AS began, query
FROM pg_stat_activity
WHERE datname = current_database() AND backend_type = 'client backend' AND pid != pg_backend_pid() AND query_start IS NOT NULL
    AND state_change > now() - interval '2 s'
LIMIT 500
