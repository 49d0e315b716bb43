SELECT CAST(extract(epoch FROM pg_postmaster_start_time()) * 1000000 AS bigint)::text AS started
