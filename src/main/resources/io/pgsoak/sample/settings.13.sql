-- What a session of this user would have, had it set nothing itself. Those that the client sends are left out:
-- its time zone, and its options, which no longer show their source once the session has set them again.
SELECT name, value, reset_val IS DISTINCT FROM boot_val AND source NOT IN ('default', 'override') AS changed
FROM pg_settings
CROSS JOIN LATERAL (SELECT CASE WHEN source = 'session' THEN reset_val || coalesce(unit, '') ELSE current_setting(name) END AS value) v
WHERE source != 'client' AND lower(name) != ALL (string_to_array(:options, ' ')) AND name NOT LIKE '%.%'
        AND name NOT IN ('TimeZone', 'transaction_isolation', 'transaction_read_only', 'transaction_deferrable')
    OR name LIKE '%.%' AND source = 'configuration file'
ORDER BY name
