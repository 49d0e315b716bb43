-- Those of some settings that have other values here. Checksums have hint bits logged, as wal_log_hints does.
SELECT name, concat_ws(' ', setting, unit) AS here, concat_ws(' ', value, unit) AS there
FROM unnest(string_to_array(:names, ' '), string_to_array(:values, ' ')) source (name, value)
JOIN (
    SELECT name, unit, CASE WHEN name = 'wal_log_hints' AND current_setting('data_checksums')::boolean THEN 'on' ELSE setting END AS setting
    FROM pg_settings) target USING (name)
WHERE setting != value
ORDER BY name
