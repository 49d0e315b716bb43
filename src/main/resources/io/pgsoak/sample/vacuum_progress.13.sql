SELECT format('%I.%I', n.nspname, c.relname) AS name, p.phase, p.index_vacuum_count AS index_passes,
    p.heap_blks_scanned::float8 / greatest(p.heap_blks_total, 1) AS scanned, a.wait_event IS NOT DISTINCT FROM 'VacuumDelay' AS sleeping,
    greatest(extract(epoch FROM clock_timestamp() - a.xact_start), 0) AS seconds
FROM pg_stat_progress_vacuum p
JOIN pg_stat_activity a USING (pid)
JOIN pg_class c ON c.oid = p.relid
JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE p.datname = current_database()
ORDER BY seconds DESC
LIMIT 20
