SELECT pg_conf_load_time()::text AS at
