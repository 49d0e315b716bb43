SELECT * FROM (SELECT name, size, modification FROM pg_ls_logdir() ORDER BY modification DESC LIMIT 10000) newest
ORDER BY modification, name
