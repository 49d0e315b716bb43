-- Of the server's, the role's and the database's limits on connections, the one that leaves the least room.
-- pgsoak's own sessions are counted apart: they are those of a run that this one replaces, or they soon end.
WITH me AS (SELECT * FROM pg_roles WHERE rolname = session_user),
sessions AS (
    SELECT usesysid, datname, application_name LIKE 'pgsoak %' AS ours FROM pg_stat_activity
    WHERE pid <> pg_backend_pid() AND datid IS NOT NULL AND usesysid IS NOT NULL
        AND coalesce(backend_type, 'client backend') = 'client backend'),
limits AS (
    SELECT 'max_connections' AS name, 'raise max_connections and restart the server' AS fix,
        current_setting('max_connections')::int - CASE WHEN rolsuper THEN 0
            ELSE current_setting('superuser_reserved_connections')::int + coalesce((
                SELECT current_setting('reserved_connections')::int FROM pg_roles reserved
                WHERE reserved.rolname = 'pg_use_reserved_connections' AND NOT pg_has_role(reserved.oid, 'USAGE')), 0) END AS most,
        NULL::oid AS role, NULL::name AS database
    FROM me
    UNION ALL
    SELECT 'the role''s connection limit', format('ALTER ROLE %I CONNECTION LIMIT -1', rolname), rolconnlimit, oid, NULL
    FROM me WHERE rolconnlimit >= 0 AND NOT rolsuper
    UNION ALL
    SELECT 'the database''s connection limit', format('ALTER DATABASE %I CONNECTION LIMIT -1', datname), datconnlimit, NULL, datname
    FROM pg_database, me WHERE datname = current_database() AND datconnlimit >= 0 AND NOT rolsuper)
SELECT name, fix, most, taken.*
FROM limits, LATERAL (
    SELECT count(*) FILTER (WHERE ours) AS ours, count(*) FILTER (WHERE ours IS NOT TRUE) AS theirs FROM sessions
    WHERE usesysid = coalesce(role, usesysid) AND datname = coalesce(database, datname)) taken
ORDER BY most - theirs LIMIT 1
