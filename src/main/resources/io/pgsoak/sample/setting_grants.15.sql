SELECT parname AS name FROM pg_parameter_acl WHERE has_parameter_privilege(parname, 'ALTER SYSTEM')
