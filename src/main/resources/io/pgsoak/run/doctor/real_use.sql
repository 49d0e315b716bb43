-- What suggests that somebody depends on this server.
SELECT sessions.*, tables.*, (SELECT count(*) FROM pg_stat_replication) AS standbys
FROM (SELECT count(*) AS sessions, min(coalesce(nullif(application_name, ''), usename) || ' in ' || datname) AS a_session
      FROM pg_stat_activity
      WHERE datid IS NOT NULL AND usesysid IS NOT NULL AND coalesce(backend_type, 'client backend') = 'client backend'
          AND application_name NOT LIKE 'pgsoak %' AND application_name NOT LIKE 'citus\_internal %') sessions,
     (SELECT count(*) AS tables, min(c.oid::regclass::text) AS a_table
      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
      WHERE relkind = 'r' AND relpersistence <> 't' AND nspname NOT IN ('pg_catalog', 'information_schema')
          AND (reltuples > 0 OR pg_stat_get_live_tuples(c.oid) > 0)
          AND NOT EXISTS (SELECT FROM pg_description d WHERE d.objoid = coalesce(pg_partition_root(c.oid), c.oid)
                          AND d.description LIKE 'Created by pgsoak%')
          AND NOT EXISTS (SELECT FROM pg_depend d WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND deptype = 'e')) tables
