SELECT * FROM (
    SELECT format('%I.%I', n.nspname, c.relname) AS name, c.reloptions || ARRAY(SELECT 'toast.' || unnest(t.reloptions)) AS options
    FROM pg_class c
    JOIN pg_namespace n ON n.oid = c.relnamespace
    LEFT JOIN pg_class t ON t.oid = c.reltoastrelid
    WHERE :schema IN ('', n.nspname) AND c.relkind IN ('r', 'm', 'i') AND c.relpersistence != 't'
        AND (c.reloptions IS NOT NULL OR t.reloptions IS NOT NULL)
    ORDER BY c.relpages DESC
    LIMIT 1000) largest
ORDER BY name
