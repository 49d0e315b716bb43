-- The oldest holder of each kind. A snapshot holds only its own database, but a transaction id holds them all.
-- Vacuums and their parallel workers hold nothing, nor does a lost slot, though each shows an xmin. A slot's catalog_xmin
-- holds only the catalogs. A WAL sender in a database serves no standby: its snapshot is that of a subscriber's first copy.
SELECT DISTINCT ON (holder) holder, greatest(age(xid), 0) AS age, name, who, handle, doing,
    (SELECT format('%I.%I', nspname, relname)
     FROM pg_stat_progress_analyze JOIN pg_class c ON c.oid = relid JOIN pg_namespace n ON n.oid = relnamespace
     WHERE doing = 'autoanalyze' AND pid::text = handle AND datname = current_database()) AS analyzed
FROM (
    SELECT CASE WHEN datid IS NULL AND pid IN (SELECT pid FROM pg_stat_replication) THEN 'standby_feedback' ELSE 'session' END AS holder,
        xid, own,
        coalesce(nullif(application_name, ''), CASE WHEN usesysid IS NULL THEN 'autovacuum' ELSE 'session' END) AS name,
        format('pid %s (%s)', pid, concat_ws(', ', nullif(application_name, ''), nullif(backend_type, 'client backend'),
            CASE WHEN backend_type = 'autovacuum worker' THEN 'analyzing' ELSE state END)) AS who,
        pid::text AS handle,
        CASE WHEN backend_type = 'autovacuum worker' THEN 'autoanalyze' WHEN state = 'active' THEN 'statement' ELSE 'idle' END AS doing
    FROM pg_stat_activity
    CROSS JOIN LATERAL (VALUES (backend_xid, true),
        (CASE WHEN datname IS NULL OR datname = current_database() THEN backend_xmin END, false)) held (xid, own)
    WHERE pid != pg_backend_pid() AND application_name IS DISTINCT FROM current_setting('application_name')
        AND coalesce(leader_pid, pid) NOT IN (SELECT pid FROM pg_stat_progress_vacuum)
    UNION ALL
    SELECT 'prepared_transaction', transaction, true, gid,
        format('The prepared transaction %L in database %I', gid, database), quote_literal(gid), 'idle'
    FROM pg_prepared_xacts
    UNION ALL
    SELECT CASE WHEN active THEN 'standby_feedback' ELSE 'replication_slot' END, xmin, true, slot_name::text,
        format('The slot %s', slot_name), quote_literal(slot_name), 'idle'
    FROM pg_replication_slots WHERE wal_status IS DISTINCT FROM 'lost'
) holders
WHERE xid IS NOT NULL
    -- Every snapshot reaches back to the oldest open transaction, and is not to blame for that.
    AND (own OR holder != 'session' OR xid::text NOT IN (SELECT transaction::text FROM pg_prepared_xacts))
ORDER BY holder, age(xid) DESC, own DESC
