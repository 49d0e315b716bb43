SELECT (SELECT sum(size) FROM pg_ls_waldir()) AS bytes,
    (SELECT count(*) FROM pg_ls_archive_statusdir() WHERE name LIKE '%.ready') AS waiting
