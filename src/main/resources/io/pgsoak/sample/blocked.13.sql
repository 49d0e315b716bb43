SELECT count(*) AS sessions
FROM pg_stat_activity
WHERE wait_event_type = 'Lock' AND datname = current_database() AND query_start < now() - interval '1 second'
