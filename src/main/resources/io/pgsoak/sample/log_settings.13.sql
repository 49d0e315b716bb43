SELECT current_setting('logging_collector')::boolean AS collected, current_setting('log_destination') AS destinations,
    CASE WHEN pg_has_role('pg_read_all_settings', 'USAGE') THEN current_setting('log_directory') END AS directory,
    CASE WHEN pg_has_role('pg_read_all_settings', 'USAGE') THEN current_setting('log_filename') END AS file_name,
    has_function_privilege('pg_read_binary_file(text, bigint, bigint, boolean)', 'EXECUTE') AND pg_has_role('pg_monitor', 'USAGE') AS may_read,
    current_setting('log_timezone') AS zone, current_setting('lc_messages') ~ '^(|C|POSIX|C\..*|en.*|English.*)$' AS english,
    current_setting('log_autovacuum_min_duration') = '0' AND current_setting('log_checkpoints')::boolean AS verbose
