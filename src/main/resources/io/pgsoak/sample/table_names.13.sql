SELECT format('%I.%I', nspname, relname) AS name
FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
WHERE relkind IN ('r', 'm') AND nspname IN ('public', :other)
ORDER BY relpages DESC
LIMIT 50000
