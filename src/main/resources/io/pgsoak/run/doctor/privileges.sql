-- What this role may do with pgsoak's schema, and with the tables of an earlier load.
SELECT quote_ident(current_user) AS role, quote_ident(current_database()) AS database, quote_ident(:schema) AS schema,
    pg_has_role('pg_monitor', 'USAGE') AS monitor,
    n.oid IS NOT NULL AS has_schema,
    has_database_privilege(current_database(), 'CREATE') AS may_create_schema,
    has_schema_privilege(n.oid, 'USAGE') AS may_use,
    has_schema_privilege(n.oid, 'CREATE') AS may_create,
    (SELECT bool_or(has_language_privilege(oid, 'USAGE')) FROM pg_language WHERE lanname = 'plpgsql') AS may_program,
    tables.count > 0 AS loaded, tables.closed
FROM (SELECT) one
LEFT JOIN pg_namespace n ON n.nspname = :schema
CROSS JOIN LATERAL (
    -- Given a list, has_table_privilege is true if any one of them is held.
    SELECT count(*), min(relname::text) FILTER (WHERE NOT (has_table_privilege(c.oid, 'SELECT')
        AND (relname = 'item' OR has_table_privilege(c.oid, 'INSERT') AND has_table_privilege(c.oid, 'UPDATE')
            AND has_table_privilege(c.oid, 'DELETE')))) AS closed
    FROM pg_class c
    WHERE relnamespace = n.oid AND relkind IN ('r', 'p') AND NOT relispartition AND obj_description(c.oid, 'pg_class') LIKE 'Created by pgsoak%') tables
