-- Sets up a sampler's session, and tells what stays the same throughout it.
-- With pg_catalog alone on the path, nobody's function or operator can stand in for a built-in one.
SELECT pg_catalog.pg_backend_pid() AS pid, pg_catalog.inet_client_port() AS client_port,
    pg_catalog.quote_ident(current_user) AS role, pg_catalog.current_database()::text AS database,
    pg_catalog.pg_has_role('pg_monitor', 'USAGE') AS monitor,
    CASE WHEN pg_catalog.pg_has_role('pg_read_all_settings', 'USAGE') THEN pg_catalog.current_setting('data_directory') END AS data_directory,
    pg_catalog.set_config('statement_timeout', '8s', false),
    pg_catalog.set_config('lock_timeout', '200ms', false),
    pg_catalog.set_config('default_transaction_read_only', 'on', false),
    pg_catalog.set_config('default_transaction_isolation', 'read committed', false),
    pg_catalog.set_config('tcp_keepalives_idle', '30', false),
    pg_catalog.set_config('tcp_keepalives_interval', '5', false),
    pg_catalog.set_config('tcp_keepalives_count', '6', false),
    pg_catalog.set_config('tcp_user_timeout', '60s', false),
    pg_catalog.set_config('jit', 'off', false),
    pg_catalog.set_config('citus.show_shards_for_app_name_prefixes', '*', false),
    pg_catalog.set_config('max_parallel_workers_per_gather', '0', false),
    pg_catalog.set_config('search_path', 'pg_catalog', false)
