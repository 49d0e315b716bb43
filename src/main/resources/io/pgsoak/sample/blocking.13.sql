-- The 50 sessions that have waited longest, each with one that blocks it. A prepared transaction's pid is 0.
-- Whoever waits for a row holds, or waits for, a lock on its tuple, which tells the table.
WITH locks AS MATERIALIZED (
    SELECT pid, min(relation::regclass::text) AS relation FROM pg_locks
    WHERE locktype = 'tuple' OR locktype = 'relation' AND NOT granted GROUP BY pid)
SELECT w.pid, w.wait_event AS lock, locks.relation, w.blocker, b.state AS blocker_state,
    CASE WHEN w.blocker = 0 THEN 'A prepared transaction'
        ELSE format('pid %s (%s)', w.blocker, coalesce(nullif(b.application_name, ''), b.backend_type, 'unknown')) END AS blocker_name,
    quote_ident(b.usename) AS role, quote_ident(b.datname) AS database, b.query,
    CASE WHEN b.client_port = -1 THEN 'a Unix socket' ELSE host(b.client_addr) END AS client,
    b.usesysid IS NULL AND b.query LIKE 'autovacuum:%(to prevent wraparound)' AS freezing,
    w.blocker IN (SELECT pid FROM pg_stat_progress_vacuum WHERE phase = 'truncating heap') AS truncating
FROM (
    SELECT pid, wait_event, (pg_blocking_pids(pid))[1] AS blocker
    FROM (SELECT pid, wait_event FROM pg_stat_activity
          WHERE wait_event_type = 'Lock' AND datname = current_database() ORDER BY query_start LIMIT 50) longest
) w
LEFT JOIN locks ON locks.pid = w.pid
LEFT JOIN pg_stat_activity b ON b.pid = w.blocker
WHERE w.blocker IS NOT NULL
