SELECT 'LWLock:' || wait_event AS wait, count(*) AS sessions
FROM pg_stat_activity
WHERE wait_event_type = 'LWLock' AND backend_type = 'client backend' AND wait_event ~ '^(Subtrans|MultiXact|LockManager|LockFastPath)'
GROUP BY 1
