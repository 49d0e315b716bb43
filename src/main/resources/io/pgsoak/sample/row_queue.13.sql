-- What sessions that wait for rows have in common, and the transactions at the heads of their queues.
WITH waiting AS MATERIALIZED (
    SELECT pid, query FROM pg_stat_activity WHERE wait_event IN ('transactionid', 'tuple') AND datname = current_database()),
locks AS MATERIALIZED (SELECT * FROM pg_locks WHERE locktype IN ('transactionid', 'tuple'))
SELECT (SELECT mode() WITHIN GROUP (ORDER BY query) FROM waiting) AS query,
    (SELECT mode() WITHIN GROUP (ORDER BY relation::regclass::text) FROM locks JOIN waiting USING (pid)) AS relation,
    ARRAY(SELECT DISTINCT wanted.transactionid::text FROM locks wanted JOIN locks held USING (transactionid)
          WHERE NOT wanted.granted AND wanted.pid IN (SELECT pid FROM waiting)
              AND held.granted AND coalesce(held.pid, 0) NOT IN (SELECT pid FROM waiting)) AS heads
