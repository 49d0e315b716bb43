-- What clients sent. Other databases' statements tell how much of the server's WAL is theirs.
SELECT concat_ws(' ', dbid, userid, queryid) AS id, here, calls, rows, wal_bytes, CASE WHEN here THEN coalesce(left(query, 100000), '') ELSE '' END AS text
FROM @schema.pg_stat_statements(@texts), LATERAL (SELECT dbid = (SELECT oid FROM pg_database WHERE datname = current_database()) AS here) known
WHERE queryid IS NOT NULL AND @top
