SELECT current_setting('fsync')::boolean AS fsync, pg_size_bytes(current_setting('shared_buffers')) AS shared_bytes,
    pg_has_role('pg_monitor', 'USAGE') AS monitor, pg_is_in_recovery() AS standby,
    current_setting('server_version_num')::int / 10000 AS major
