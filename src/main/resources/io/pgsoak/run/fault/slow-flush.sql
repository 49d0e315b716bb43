-- The delay stands in for a slow disk.
--: settings
fsync = on
checkpoint_timeout = 1h
commit_siblings = 0
--: setup
CREATE TABLE entries (id bigserial);
--: load
INSERT INTO entries DEFAULT VALUES;
--: fault
ALTER SYSTEM SET commit_delay = 100000;
SELECT pg_reload_conf();
--: undo
ALTER SYSTEM RESET commit_delay;
SELECT pg_reload_conf();
--: twin fault
ALTER SYSTEM SET commit_delay = 1000;
SELECT pg_reload_conf();
