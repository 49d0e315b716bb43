SELECT version(), pg_is_in_recovery() AS standby, pg_encoding_to_char(encoding)::text AS encoding, datcollate::text AS collation,
    ARRAY(SELECT extname || '=' || extversion FROM pg_extension ORDER BY 1) AS extensions
FROM pg_database
WHERE datname = current_database()
