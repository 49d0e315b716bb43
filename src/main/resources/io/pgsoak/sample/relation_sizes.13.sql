SELECT format('%I.%I', n.nspname, c.relname) AS name, CASE c.relkind WHEN 'i' THEN 'index' ELSE 'table' END AS kind,
    pg_table_size(c.oid) AS bytes
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE n.nspname = :schema AND c.relkind IN ('r', 'i') AND c.relname != 'pgsoak_dataset'
ORDER BY bytes DESC NULLS LAST
LIMIT 200
