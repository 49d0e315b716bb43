-- Sets up the doctor's session. With pg_catalog alone on the path, nobody's function can stand in for a built-in one.
SELECT pg_catalog.pg_backend_pid() AS pid, pg_catalog.inet_client_port() AS client_port,
    pg_catalog.current_setting('transaction_read_only')::boolean AS read_only,
    CASE WHEN pg_catalog.pg_has_role('pg_read_all_settings', 'USAGE') THEN pg_catalog.current_setting('data_directory') END AS data_directory,
    pg_catalog.set_config('statement_timeout', '2s', false) AS statement_timeout,
    pg_catalog.set_config('lock_timeout', '200ms', false) AS lock_timeout,
    pg_catalog.set_config('jit', 'off', false) AS jit,
    pg_catalog.set_config('search_path', 'pg_catalog', false) AS search_path
