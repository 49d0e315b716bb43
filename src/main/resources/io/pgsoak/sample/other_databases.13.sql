-- As far as this user may ask for their size.
SELECT coalesce(sum(pg_database_size(oid)), 0) AS bytes
FROM pg_database
WHERE datname != current_database() AND (has_database_privilege(oid, 'CONNECT') OR pg_has_role('pg_read_all_stats', 'USAGE'))
