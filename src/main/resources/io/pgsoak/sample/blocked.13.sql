SELECT count(*) FILTER (WHERE query_start < now() - interval '1 second') AS sessions,
    count(*) FILTER (WHERE wait_event IN ('transactionid', 'tuple')) AS for_rows
FROM pg_stat_activity
WHERE wait_event_type = 'Lock' AND datname = current_database()
