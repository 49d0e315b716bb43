-- The texts of the users' routines and views.
SELECT proname AS name, false AS is_view, CASE WHEN prosrc = '' THEN pg_get_functiondef(p.oid) ELSE prosrc END AS body
FROM pg_proc p
WHERE p.oid >= 16384 AND prokind IN ('f', 'p')
    AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e')
UNION ALL
SELECT relname, true, pg_get_viewdef(c.oid) FROM pg_class c
WHERE c.oid >= 16384 AND relkind = 'v' AND relpersistence != 't'
    AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
