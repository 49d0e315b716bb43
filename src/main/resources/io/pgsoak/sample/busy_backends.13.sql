-- This user's backends that are at work on a statement, or may be.
SELECT pid FROM pg_stat_activity WHERE usename = session_user AND state NOT LIKE 'idle%'
