SELECT DISTINCT ON (queryid) queryid, left(query, 20000) AS query
FROM @schema.pg_stat_statements(true)
WHERE queryid = ANY ('{@ids}'::bigint[]) AND dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
ORDER BY queryid, calls DESC
