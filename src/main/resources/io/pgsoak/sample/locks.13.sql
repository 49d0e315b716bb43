SELECT count(*) AS locks_off_fast_path
FROM pg_locks
WHERE locktype = 'relation' AND NOT fastpath AND mode IN ('AccessShareLock', 'RowShareLock', 'RowExclusiveLock') AND database != 0
    AND relation >= 16384 AND pid NOT IN (SELECT pid FROM pg_stat_activity WHERE application_name = current_setting('application_name'))
