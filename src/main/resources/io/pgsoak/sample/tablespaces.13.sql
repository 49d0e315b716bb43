-- The tablespaces that this database writes to. The location of the server's own is empty.
WITH own AS (SELECT dattablespace AS oid FROM pg_database WHERE datname = current_database()),
for_new AS (
    SELECT coalesce((SELECT oid FROM pg_tablespace WHERE spcname = current_setting('default_tablespace')), (TABLE own)) AS oid),
used AS (
    SELECT coalesce(nullif(reltablespace, 0), (TABLE own)) AS oid,
        bool_or(relname !~ '^pgsoak_' AND (nspname = :schema OR :schema = '' AND nspname !~ '^(pg_|information_schema$)')) AS watched
    FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
    WHERE relkind IN ('r', 'i', 'm') AND EXISTS (SELECT FROM pg_tablespace WHERE spcname !~ '^pg_')
    GROUP BY 1)
SELECT pg_tablespace_location(oid) AS location,
    oid IN (SELECT oid FROM used WHERE watched) OR oid = (TABLE for_new) AND NOT EXISTS (SELECT FROM used WHERE watched) AS holds_tables
FROM pg_tablespace
WHERE oid IN (SELECT oid FROM used UNION TABLE own UNION TABLE for_new) OR spcname = 'pg_default'
    OR spcname IN (SELECT btrim(name, ' "') FROM unnest(string_to_array(current_setting('temp_tablespaces'), ',')) name)
