-- The relations that some words name, or that the routines and views among them do. Of several with one name, the likeliest.
-- The planner calls functions to fold constants and to estimate. So runs_user_code says whether it might meet one of a user's.
WITH RECURSIVE words AS (SELECT CAST(word AS name) AS word FROM unnest(string_to_array(:words, chr(1))) word),
user_code AS MATERIALIZED (
    SELECT p.oid, proname, prosrc FROM pg_proc p JOIN pg_language l ON l.oid = prolang
    WHERE p.oid >= 16384 AND lanname NOT IN ('c', 'internal')
        AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e')),
called AS (SELECT * FROM user_code WHERE proname IN (TABLE words)),
names AS (TABLE words UNION SELECT CAST(regexp_split_to_table(lower(prosrc), '[^[:alnum:]_]+') AS name) FROM called),
found (oid, member) AS (
    SELECT oid, false FROM pg_class WHERE relname = ANY (ARRAY(TABLE names)) AND oid >= 16384 AND relkind IN ('r', 'p', 'm', 'v', 'f')
    UNION
    SELECT next.* FROM found, LATERAL (
        SELECT refobjid, false FROM pg_rewrite r JOIN pg_depend ON classid = 'pg_rewrite'::regclass AND objid = r.oid
        WHERE ev_class = found.oid AND refclassid = 'pg_class'::regclass
        UNION ALL
        SELECT inhrelid, true FROM pg_inherits WHERE inhparent = found.oid) next),
risk AS (
    SELECT EXISTS (TABLE called)
        OR EXISTS (SELECT FROM found WHERE (SELECT relrowsecurity OR relkind = 'f' FROM pg_class WHERE oid = found.oid))
        OR EXISTS (
            SELECT FROM pg_depend d
            WHERE refclassid = 'pg_proc'::regclass AND refobjid = ANY (ARRAY(SELECT oid FROM user_code))
                AND classid NOT IN ('pg_trigger'::regclass, 'pg_event_trigger'::regclass)
                AND (classid = 'pg_class'::regclass AND objid IN (SELECT oid FROM found)
                    -- What belongs to no table, such as an operator, a cast or a domain, may be anywhere in a statement.
                    OR coalesce((SELECT bool_or(t.refobjid IN (SELECT oid FROM found)) FROM pg_depend t
                        WHERE t.classid = d.classid AND t.objid = d.objid AND t.refclassid = 'pg_class'::regclass),
                        classid != 'pg_proc'::regclass)))
        AS runs_user_code)
SELECT DISTINCT ON (relname) c.oid::bigint AS oid, format('%I.%I', nspname, relname) AS name, quote_ident(nspname) AS schema,
    relkind IN ('r', 'p', 'm') AS stored, runs_user_code,
    has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT') AS readable, has_table_privilege(c.oid, :verb) AS permitted
FROM found JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = relnamespace, risk
WHERE NOT member AND relpersistence != 't' AND relkind != 'S'
ORDER BY relname, nspname IN (TABLE words) DESC, nspname = :schema DESC,
    pg_stat_get_blocks_fetched(c.oid) DESC
LIMIT 20
