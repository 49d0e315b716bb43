-- A worker that analyzes keeps the next vacuum from the table, and sleeps off its cost in the same way.
-- A TOAST table goes by the name of its table.
SELECT * FROM (
    SELECT DISTINCT ON (r.oid) format('%I.%I', n.nspname, c.relname) AS name, r.relkind = 't' AS toast,
        p.phase, p.index_passes, p.scanned,
        a.wait_event IS NOT DISTINCT FROM 'VacuumDelay' AS sleeping,
        greatest(extract(epoch FROM clock_timestamp() - a.xact_start), 0) AS seconds
    FROM (
        SELECT pid, datname, relid, phase, index_vacuum_count AS index_passes,
            heap_blks_scanned::float8 / greatest(heap_blks_total, 1) AS scanned
        FROM pg_stat_progress_vacuum
        UNION ALL
        SELECT pid, datname, relid, 'analyzing', 0, sample_blks_scanned::float8 / greatest(sample_blks_total, 1)
        FROM pg_stat_progress_analyze
        WHERE pid IN (SELECT pid FROM pg_stat_activity WHERE backend_type = 'autovacuum worker')
    ) p
    JOIN pg_stat_activity a USING (pid)
    JOIN pg_class r ON r.oid = p.relid
    JOIN pg_class c ON c.oid = CASE WHEN r.relkind = 't' THEN (SELECT oid FROM pg_class WHERE reltoastrelid = r.oid) ELSE r.oid END
    JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE p.datname = current_database()
    ORDER BY r.oid
) one_each
ORDER BY seconds DESC
LIMIT 20
