-- The size of the databases that this role may ask about.
SELECT sum(pg_database_size(oid)) AS bytes FROM pg_database
WHERE has_database_privilege(oid, 'CONNECT') OR pg_has_role('pg_read_all_stats', 'USAGE')
