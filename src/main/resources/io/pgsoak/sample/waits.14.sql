-- No wait does not mean that a session runs: it may be queued for a processor, or in a wait that has no name.
SELECT backend_type = 'checkpointer' AS checkpointer,
    -- A commit that notifies takes a lock on the database with the OID 0.
    CASE WHEN wait_event = 'object' AND pid IN (
            SELECT pid FROM pg_locks WHERE locktype = 'object' AND classid = 1262 AND objid = 0 AND NOT granted) THEN 'Lock:object (NOTIFY)'
        WHEN backend_type != 'checkpointer' THEN coalesce(wait_event_type || ':' || wait_event, 'CPU or unknown')
        WHEN wait_event = 'CheckpointerMain' THEN 'idle'
        WHEN wait_event LIKE '%Sync%' THEN 'sync'
        ELSE 'write' END AS wait,
    query_id AS statement, count(*) AS sessions
FROM pg_stat_activity
WHERE backend_type = 'checkpointer'
    OR state = 'active' AND datname = current_database() AND backend_type IN ('client backend', 'parallel worker')
        AND pid != pg_backend_pid() AND application_name != current_setting('application_name')
GROUP BY 1, 2, 3
