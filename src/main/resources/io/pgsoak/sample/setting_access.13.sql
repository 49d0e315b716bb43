-- Whether this role can use ALTER SYSTEM, and where the settings come from that are not at their defaults.
-- A cloud service is known by the role that it gives its customers in place of a superuser.
SELECT current_setting('is_superuser')::boolean AS superuser,
    has_function_privilege('pg_reload_conf()', 'EXECUTE') AS may_reload,
    current_setting('allow_alter_system', true) IS NOT DISTINCT FROM 'off' OR NOT current_setting('is_superuser')::boolean AND EXISTS (
        SELECT FROM pg_roles
        WHERE rolname IN ('rds_superuser', 'cloudsqlsuperuser', 'alloydbsuperuser', 'azure_pg_admin', 'neon_superuser', 'supabase_admin', '_aiven')
    ) AS managed,
    ARRAY(SELECT name || '=' || CASE
            WHEN source = 'command line' THEN 'command_line'
            WHEN source != 'configuration file' THEN 'database'
            WHEN sourcefile NOT LIKE '%postgresql.auto.conf' THEN 'file'
            ELSE 'alter_system' END
        FROM pg_settings
        WHERE source IN ('configuration file', 'command line', 'database', 'database user')) AS sources
