-- Some tables, or without OIDs every table of the database, each followed by its TOAST table if that is in use, without taking a lock on any.
-- Partition parents hold no rows and are never vacuumed. Shared catalogs are no part of the database.
-- The functions behind pg_stat_all_tables are called directly, which spares its join with all indexes.
SELECT c.oid::bigint AS oid, m.oid::bigint AS "table", format('%I.%I', n.nspname, m.relname) AS name,
    CASE WHEN c.relkind = 't' THEN 'pg_toast.' || c.relname END AS toast_name, c.relfilenode::bigint AS file,
    CASE WHEN m.relispartition THEN (SELECT format('%I.%I', s.nspname, p.relname)
        FROM pg_class p JOIN pg_namespace s ON s.oid = p.relnamespace WHERE p.oid = pg_partition_root(m.oid)) END AS partition_of,
    pg_has_role(m.relowner, 'USAGE') AS may_alter,
    k.chosen, CASE WHEN NOT k.catalog THEN 'heap' WHEN m.relname LIKE 'pg\_largeobject%' THEN 'large_objects' ELSE 'catalogs' END AS part,
    c.relpages::bigint + coalesce(t.relpages, 0) AS pages, greatest(c.reltuples, 0)::bigint AS planner_rows, s.*,
    -- A TOAST table that has no options of its own goes by all of its table's.
    array_to_string(CASE WHEN c.relkind = 't' AND c.reloptions IS NOT NULL
        THEN ARRAY(SELECT 'toast.' || unnest(c.reloptions)) ELSE m.reloptions END, ', ') AS options,
    (SELECT current_setting('autovacuum')::boolean) AND coalesce(o.enabled, true) AS enabled,
    least(
        coalesce(o.threshold, (SELECT current_setting('autovacuum_vacuum_threshold')::float8))
            + coalesce(o.scale_factor, (SELECT current_setting('autovacuum_vacuum_scale_factor')::float8)) * greatest(c.reltuples, 0),
        nullif(coalesce(o.max_threshold, (SELECT current_setting('autovacuum_vacuum_max_threshold', true)::float8)), -1)) AS trigger,
    least(c.relallvisible::float8 / nullif(c.relpages, 0), CASE WHEN c.relpages > 0 THEN 1 END) AS all_visible,
    greatest(age(c.relfrozenxid), age(t.relfrozenxid)) AS xid_age,
    greatest(mxid_age(c.relminmxid), mxid_age(t.relminmxid)) AS multixact_age,
    c.relfrozenxid::text::bigint AS transaction_oldest, age(c.relfrozenxid) AS transaction_own_age,
    c.relminmxid::text::bigint AS multixact_oldest, mxid_age(c.relminmxid) AS multixact_own_age,
    o.freeze_max_age AS transaction_option, (SELECT current_setting('autovacuum_freeze_max_age')::bigint) AS transaction_setting,
    o.multixact_freeze_max_age AS multixact_option, (SELECT current_setting('autovacuum_multixact_freeze_max_age')::bigint) AS multixact_setting,
    l.vacuum_pid IS NOT NULL AS vacuuming, l.vacuum_pid, l.lock, l.lock IS NOT NULL AS locked_out
FROM pg_class m
JOIN pg_namespace n ON n.oid = m.relnamespace
CROSS JOIN LATERAL (
    SELECT catalog, NOT catalog AND (:schema = '' OR n.nspname = :schema AND m.relname NOT LIKE 'pgsoak\_dataset%') AS chosen
    FROM (SELECT n.nspname IN ('pg_catalog', 'information_schema') AS catalog) known
) k
CROSS JOIN LATERAL (VALUES (m.oid), (m.reltoastrelid)) pair (oid)
JOIN pg_class c ON c.oid = pair.oid
LEFT JOIN (
    -- A vacuum is known by its lock, since pg_stat_progress_vacuum hides the table from a role without pg_monitor.
    -- Anyone else's lock that conflicts with that one keeps vacuum away. Autovacuum's workers have no user.
    SELECT relation, min(coalesce(leader_pid, pid)) FILTER (WHERE by_vacuum) AS vacuum_pid,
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
    SELECT max(option_value) FILTER (WHERE option_name = 'autovacuum_enabled')::boolean AS enabled,
        max(option_value) FILTER (WHERE option_name = 'autovacuum_vacuum_threshold')::float8 AS threshold,
        max(option_value) FILTER (WHERE option_name = 'autovacuum_vacuum_scale_factor')::float8 AS scale_factor,
        max(option_value) FILTER (WHERE option_name = 'autovacuum_vacuum_max_threshold')::float8 AS max_threshold,
        max(option_value) FILTER (WHERE option_name = 'autovacuum_freeze_max_age')::float8 AS freeze_max_age,
        max(option_value) FILTER (WHERE option_name = 'autovacuum_multixact_freeze_max_age')::float8 AS multixact_freeze_max_age
    FROM pg_options_to_table(coalesce(c.reloptions, m.reloptions)) WHERE coalesce(c.reloptions, m.reloptions) IS NOT NULL
) o ON true
WHERE m.relkind IN ('r', 'm') AND m.relpersistence != 't' AND NOT m.relisshared
    -- An OR here would have the generic plan read all of pg_class for a few tables.
    AND m.oid = ANY (CASE WHEN :oids = '{}' THEN ARRAY(SELECT oid FROM pg_class WHERE relkind IN ('r', 'm')) ELSE CAST(:oids AS oid[]) END)
    AND (c.relkind != 't' OR c.relpages > 0 OR pg_stat_get_tuples_inserted(c.oid) + pg_stat_get_tuples_deleted(c.oid) > 0)
    -- What Citus has distributed is empty here, and reading it would read every node. Its shards are tables of their own.
    AND NOT (m.relhastriggers AND EXISTS (
        SELECT FROM pg_trigger WHERE tgrelid = m.oid AND tgfoid = (SELECT to_regproc('pg_catalog.citus_truncate_trigger'))))
ORDER BY k.catalog DESC, k.chosen DESC, m.relpages DESC, m.oid, c.relkind = 't'
LIMIT 50000
