SELECT pg_read_binary_file(current_setting('log_directory') || '/' || :name, :offset, :bytes, true) AS data
