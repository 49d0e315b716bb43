-- What autovacuum would make of each table and of its TOAST table, which has its table's options unless it has its own.
-- The cost is a guess at the seconds for which a vacuum would sleep: each page with a change is read, and dirtied.
WITH relations AS (
    SELECT main.oid AS table_oid, nspname, main.relname, c.oid, c.relkind = 't' AS toast, greatest(c.reltuples, 0) AS rows,
        greatest(c.relpages, 1) AS pages, coalesce((to_jsonb(c) ->> 'relallfrozen')::float8, 0) AS frozen,
        (SELECT coalesce(sum(relpages), 0) FROM pg_index JOIN pg_class i ON i.oid = indexrelid WHERE indrelid = c.oid) AS index_pages,
        pg_stat_get_dead_tuples(c.oid) AS dead, pg_stat_get_ins_since_vacuum(c.oid) AS inserted,
        pg_stat_get_mod_since_analyze(c.oid) AS changed,
        (SELECT jsonb_object_agg(option_name, option_value) FROM pg_options_to_table(coalesce(c.reloptions, main.reloptions))) AS own
    FROM pg_class main
    JOIN pg_namespace n ON n.oid = main.relnamespace
    JOIN pg_class c ON c.oid = ANY (ARRAY[main.oid, main.reltoastrelid])
    WHERE main.relkind = 'r' AND main.relpersistence != 't' AND main.oid >= 16384 AND :schema IN ('', nspname)
        AND pg_has_role(main.relowner, 'USAGE')
        AND (:all OR pg_stat_get_dead_tuples(c.oid) + pg_stat_get_ins_since_vacuum(c.oid) + pg_stat_get_mod_since_analyze(c.oid) > 0)),
options AS MATERIALIZED (SELECT *, CAST(:settings AS jsonb) || coalesce(own, '{}') AS o FROM relations),
limits AS (
    SELECT *,
        current_setting('autovacuum')::boolean AND coalesce((o ->> 'autovacuum_enabled')::boolean, true) AS enabled,
        least((o ->> 'autovacuum_vacuum_threshold')::float8 + (o ->> 'autovacuum_vacuum_scale_factor')::float8 * rows,
            nullif((o ->> 'autovacuum_vacuum_max_threshold')::float8, -1)) AS most_dead,
        nullif((o ->> 'autovacuum_vacuum_insert_threshold')::float8, -1)
            + (o ->> 'autovacuum_vacuum_insert_scale_factor')::float8 * rows * (1 - least(1, frozen / pages)) AS most_inserted,
        (o ->> 'autovacuum_analyze_threshold')::float8 + (o ->> 'autovacuum_analyze_scale_factor')::float8 * rows AS most_changed,
        coalesce(nullif((o ->> 'autovacuum_vacuum_cost_delay')::float8, -1), (o ->> 'vacuum_cost_delay')::float8) / 1000
            / coalesce(nullif((o ->> 'autovacuum_vacuum_cost_limit')::float8, -1), (o ->> 'vacuum_cost_limit')::float8)
            * ((o ->> 'vacuum_cost_page_hit')::float8 + (o ->> 'vacuum_cost_page_dirty')::float8) AS seconds_a_page
    FROM options),
due AS (SELECT *, enabled AND (dead > most_dead OR coalesce(inserted > most_inserted, false)) AS vacuum FROM limits)
SELECT table_oid::bigint AS oid, nspname AS schema, relname AS name,
    bool_or(vacuum) AS vacuum, bool_or(vacuum AND toast) AS toast, bool_or(enabled AND NOT toast AND changed > most_changed) AS analysis,
    coalesce(max(most_dead) FILTER (WHERE NOT toast), 0) AS threshold,
    bool_or(coalesce(own ->> 'autovacuum_vacuum_cost_delay', own ->> 'autovacuum_vacuum_cost_limit') IS NOT NULL) AS own_budget,
    coalesce(sum(seconds_a_page * (least(pages, dead + inserted * pages / greatest(rows, inserted, 1)) + least(index_pages, dead)))
        FILTER (WHERE vacuum), 0) AS seconds
FROM due
GROUP BY 1, 2, 3
