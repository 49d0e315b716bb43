-- The room that pgsoak's tables and the WAL take now, and what the WAL may take.
SELECT (SELECT coalesce(sum(pg_total_relation_size(c.oid)), 0) FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
        WHERE nspname = :schema AND relkind = 'r') AS loaded_bytes,
    pg_size_bytes(current_setting('max_wal_size')) AS max_wal_bytes
