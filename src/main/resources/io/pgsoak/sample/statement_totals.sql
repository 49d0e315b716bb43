-- The running totals of this database's statements, over all users. The texts are not read, since that is what costs.
SELECT queryid, sum(calls)::float8 AS calls, sum(total_exec_time) / 1000 AS seconds, sum(total_plan_time) / 1000 AS plan_seconds,
    sum(rows::float8) AS rows, sum((shared_blks_hit + shared_blks_read)::float8) AS buffers, sum(shared_blks_read::float8) AS reads,
    sum(wal_bytes::float8) AS wal_bytes, sum(temp_blks_written::float8) * 8192 AS temp_bytes,
    sum(calls * (stddev_exec_time ^ 2 + mean_exec_time ^ 2)) / 1e6 AS squared_seconds
FROM @schema.pg_stat_statements(false)
WHERE queryid IS NOT NULL AND dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
GROUP BY queryid
