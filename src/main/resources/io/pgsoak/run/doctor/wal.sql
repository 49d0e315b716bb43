-- Needs pg_monitor.
SELECT coalesce(sum(size), 0) AS bytes FROM pg_ls_waldir()
