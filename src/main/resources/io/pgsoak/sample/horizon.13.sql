-- The oldest holder of each kind and scope. A snapshot holds its own database, and on version 13 pruning in all.
-- A transaction id holds another database only through the snapshots that are taken there.
-- Vacuums and their parallel workers hold nothing, nor does a lost slot, though each shows an xmin.
-- A WAL sender in a database serves no standby: its snapshot is that of a subscriber's first copy.
WITH sessions AS MATERIALIZED (
    -- Without pg_monitor a process's type is hidden. Autovacuum's workers are in a database, and have no user.
    SELECT *, usesysid IS NULL AND datid IS NOT NULL AND coalesce(backend_type = 'autovacuum worker', true) AS worker,
        coalesce(datname != current_database(), false) AS elsewhere
    FROM pg_stat_activity
    WHERE (backend_xid IS NOT NULL OR backend_xmin IS NOT NULL) AND pid != pg_backend_pid()
        AND application_name IS DISTINCT FROM current_setting('application_name')
        AND coalesce(leader_pid, pid) NOT IN (SELECT pid FROM pg_stat_progress_vacuum)
)
SELECT DISTINCT ON (holder, scope) holder, scope, greatest(age(xid), 0) AS age, name, who, handle, doing,
    role, database, client, query,
    -- Its lock tells the table, which pg_stat_progress_analyze hides without pg_monitor.
    CASE WHEN doing = 'autoanalyze' AND scope = 'database' THEN (
        SELECT min(format('%I.%I', nspname, relname))
        FROM pg_locks JOIN pg_class c ON c.oid = relation JOIN pg_namespace n ON n.oid = relnamespace
        WHERE pid::text = handle AND mode = 'ShareUpdateExclusiveLock' AND relkind IN ('r', 'm')) END AS analyzed
FROM (
    SELECT CASE WHEN datid IS NULL AND pid IN (SELECT pid FROM pg_stat_replication) THEN 'standby_feedback' ELSE 'session' END AS holder,
        CASE WHEN NOT elsewhere THEN 'database' WHEN own THEN 'other_database' ELSE 'pruning' END AS scope, xid, own,
        coalesce(nullif(application_name, ''), CASE WHEN worker THEN 'autovacuum' ELSE 'session' END) AS name,
        format('pid %s (%s)', pid, CASE WHEN worker THEN 'autovacuum worker, analyzing' ELSE coalesce(nullif(
            concat_ws(', ', nullif(application_name, ''), nullif(backend_type, 'client backend'), state), ''), usename) END)
            || CASE WHEN elsewhere THEN format(' in database %I', datname) ELSE '' END AS who,
        pid::text AS handle,
        CASE WHEN worker THEN 'autoanalyze' WHEN wait_event = 'ClientWrite' THEN 'client_write'
            WHEN state = 'active' THEN 'statement' ELSE 'idle' END AS doing,
        quote_ident(usename) AS role, quote_ident(datname) AS database,
        CASE WHEN client_port = -1 THEN 'a Unix socket' ELSE host(client_addr) END AS client, query
    FROM sessions
    CROSS JOIN LATERAL (VALUES (backend_xid, true),
        (CASE WHEN NOT elsewhere OR current_setting('server_version_num')::integer < 140000 THEN backend_xmin END, false)) held (xid, own)
    UNION ALL
    SELECT 'prepared_transaction', CASE WHEN database = current_database() THEN 'database' ELSE 'other_database' END,
        transaction, true, gid, format('The prepared transaction %L in database %I', gid, database), quote_literal(gid), 'idle',
        NULL, NULL, NULL, NULL
    FROM pg_prepared_xacts
    UNION ALL
    SELECT CASE WHEN active AND (scope = 'database' OR slot_type = 'physical') THEN 'standby_feedback' ELSE 'replication_slot' END,
        scope, xid, true, slot_name::text, format('The slot %s', slot_name), quote_literal(slot_name),
        CASE WHEN active THEN 'statement' ELSE 'idle' END, NULL, NULL, NULL, NULL
    FROM pg_replication_slots
    CROSS JOIN LATERAL (VALUES (xmin, 'database'), (catalog_xmin, 'catalogs')) held (xid, scope)
    WHERE wal_status IS DISTINCT FROM 'lost'
) holders
WHERE xid IS NOT NULL
    -- Every snapshot reaches back to the oldest open transaction, and is not to blame for that.
    AND (own OR holder != 'session' OR xid::text NOT IN (
        SELECT transaction::text FROM pg_prepared_xacts UNION ALL SELECT backend_xid::text FROM sessions WHERE backend_xid IS NOT NULL))
ORDER BY holder, scope, age(xid) DESC
