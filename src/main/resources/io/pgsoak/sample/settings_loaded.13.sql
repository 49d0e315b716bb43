-- When this backend last read the configuration files, and what is set for the database or for roles in it.
SELECT pg_conf_load_time()::text AS at,
    ARRAY(SELECT format('%s for %s=%s', split_part(entry, '=', 1),
                        CASE setrole WHEN 0 THEN 'the database' ELSE 'role ' || replace(pg_get_userbyid(setrole), '=', ' ') END,
                        substr(entry, strpos(entry, '=') + 1))
          FROM pg_db_role_setting, unnest(setconfig) entry
          WHERE setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
          LIMIT 1000) AS overrides
