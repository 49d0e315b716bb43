-- Every watched table, without taking a lock on any. Partition parents hold no rows and are never vacuumed.
-- The functions behind pg_stat_user_tables are called directly, which spares its join with all indexes.
SELECT c.oid::bigint AS oid, format('%I.%I', n.nspname, c.relname) AS name, c.relfilenode::bigint AS file,
    c.relpages::bigint + coalesce(t.relpages, 0) AS pages, greatest(c.reltuples, 0)::bigint AS planner_rows, s.*,
    array_to_string(c.reloptions, ', ') AS options,
    least(
        coalesce(o.threshold, (SELECT current_setting('autovacuum_vacuum_threshold')::float8))
            + coalesce(o.scale_factor, (SELECT current_setting('autovacuum_vacuum_scale_factor')::float8)) * greatest(c.reltuples, 0),
        nullif(coalesce(o.max_threshold, (SELECT current_setting('autovacuum_vacuum_max_threshold', true)::float8)), -1)) AS trigger,
    least(c.relallvisible::float8 / nullif(c.relpages, 0), CASE WHEN c.relpages > 0 THEN 1 END) AS all_visible,
    greatest(age(c.relfrozenxid), age(t.relfrozenxid)) AS xid_age,
    greatest(mxid_age(c.relminmxid), mxid_age(t.relminmxid)) AS multixact_age,
    l.vacuuming IS TRUE AS vacuuming, l.lock, l.lock IS NOT NULL AS locked_out
FROM pg_class c
LEFT JOIN (
    -- A vacuum is known by its lock, since pg_stat_progress_vacuum hides the table from a role without pg_monitor.
    -- Anyone else's lock that conflicts with that one keeps vacuum away. Autovacuum's workers have no user.
    SELECT relation, bool_or(by_vacuum) AS vacuuming,
        min(format('%s holds its %s', CASE WHEN pid IS NULL THEN 'A prepared transaction'
            ELSE format('pid %s (%s)', pid, concat_ws(', ', nullif(application_name, ''), state)) END, mode))
            FILTER (WHERE NOT by_vacuum) AS lock
    FROM pg_locks
    LEFT JOIN pg_stat_activity a USING (pid)
    CROSS JOIN LATERAL (SELECT a.pid IS NOT NULL AND a.datid IS NOT NULL
        AND (usesysid IS NULL OR coalesce(a.leader_pid, a.pid) IN (SELECT pid FROM pg_stat_progress_vacuum)) AS by_vacuum) holder
    WHERE locktype = 'relation' AND granted AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
        AND mode IN ('ShareUpdateExclusiveLock', 'ShareLock', 'ShareRowExclusiveLock', 'ExclusiveLock', 'AccessExclusiveLock')
        AND (pid IS NULL OR a.pid IS NOT NULL)
    GROUP BY relation
) l ON l.relation = c.oid
JOIN pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN pg_class t ON t.oid = c.reltoastrelid
LEFT JOIN LATERAL (
    SELECT pg_stat_get_live_tuples(c.oid) AS live, pg_stat_get_dead_tuples(c.oid) AS dead,
        pg_stat_get_tuples_inserted(c.oid) AS inserted, pg_stat_get_tuples_updated(c.oid) AS updated,
        pg_stat_get_tuples_hot_updated(c.oid) AS hot_updated, pg_stat_get_tuples_deleted(c.oid) AS deleted,
        pg_stat_get_autovacuum_count(c.oid) AS autovacuums, pg_stat_get_vacuum_count(c.oid) AS vacuums,
        pg_stat_get_autovacuum_count(c.oid) + pg_stat_get_vacuum_count(c.oid)
            + pg_stat_get_autoanalyze_count(c.oid) + pg_stat_get_analyze_count(c.oid) AS tidied
    OFFSET 0
) s ON (SELECT NOT pg_is_in_recovery() AND current_setting('track_counts')::boolean)
LEFT JOIN LATERAL (
    SELECT max(option_value) FILTER (WHERE option_name = 'autovacuum_vacuum_threshold')::float8 AS threshold,
        max(option_value) FILTER (WHERE option_name = 'autovacuum_vacuum_scale_factor')::float8 AS scale_factor,
        max(option_value) FILTER (WHERE option_name = 'autovacuum_vacuum_max_threshold')::float8 AS max_threshold
    FROM pg_options_to_table(c.reloptions) WHERE c.reloptions IS NOT NULL
) o ON true
WHERE c.relkind IN ('r', 'm') AND c.relpersistence != 't' AND :schema IN ('', n.nspname)
    AND n.nspname NOT IN ('pg_catalog', 'information_schema') AND (:schema = '' OR c.relname NOT LIKE 'pgsoak\_dataset%')
    -- What Citus has distributed is empty here, and reading it would read every node. Its shards are tables of their own.
    AND NOT (c.relhastriggers AND EXISTS (
        SELECT FROM pg_trigger WHERE tgrelid = c.oid AND tgfoid = (SELECT to_regproc('pg_catalog.citus_truncate_trigger'))))
ORDER BY c.relpages DESC, c.oid
LIMIT 50000
