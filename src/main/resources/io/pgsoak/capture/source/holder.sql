-- What has kept vacuum back in this database since a transaction id or before, and for how long if that is known.
SELECT coalesce(extract(epoch FROM now() - min(since)), 0) AS seconds
FROM (
    SELECT greatest(age(backend_xmin), age(backend_xid)), xact_start FROM pg_stat_activity
    WHERE usesysid IS NOT NULL AND (datid IS NULL OR datname = current_database()) AND pid != pg_backend_pid()
        AND pid NOT IN (SELECT pid FROM pg_stat_progress_vacuum)
    UNION ALL SELECT age(transaction), prepared FROM pg_prepared_xacts WHERE database = current_database()
    UNION ALL SELECT age(xmin), NULL FROM pg_replication_slots) holders (xids, since)
WHERE xids >= age(xid '@xid')
HAVING count(*) > 0
