-- How many ids are left until the largest table must be frozen, the ages of the oldest database, and what keeps ids from being skipped.
SELECT current_setting('autovacuum_freeze_max_age')::bigint - coalesce(age(relfrozenxid), 0) AS xids,
    current_setting('autovacuum_multixact_freeze_max_age')::bigint - coalesce(mxid_age(relminmxid), 0) AS multixacts,
    (SELECT max(age(datfrozenxid)) FROM pg_database) AS oldest_xid,
    (SELECT max(mxid_age(datminmxid)) FROM pg_database) AS oldest_multixact,
    EXISTS (SELECT FROM pg_prepared_xacts) OR EXISTS (SELECT FROM pg_replication_slots) OR EXISTS (SELECT FROM pg_stat_replication) AS held
FROM pg_class
WHERE relkind = 'r' AND relpersistence = 'p'
ORDER BY oid >= 16384 DESC, pg_relation_size(oid) DESC NULLS LAST
LIMIT 1
