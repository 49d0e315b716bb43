-- With whether each has its built-in value. Checksums have hint bits logged, as wal_log_hints does.
SELECT name, value, coalesce(unit, '') AS unit, value = boot_val AS stock
FROM pg_settings, LATERAL (SELECT CASE WHEN name = 'wal_log_hints' AND current_setting('data_checksums')::boolean THEN 'on' ELSE setting END AS value) known
WHERE name ~ @names
ORDER BY name
