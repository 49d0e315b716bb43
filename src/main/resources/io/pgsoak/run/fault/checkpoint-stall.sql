--: settings
fsync = off
shared_buffers = 256MB
full_page_writes = off
wal_compression = on
checkpoint_completion_target = 0.15
--: setup
CREATE TABLE profiles (id int PRIMARY KEY, visits int, about text) WITH (fillfactor = 90);
INSERT INTO profiles SELECT id, 0, (SELECT string_agg(md5((id * n)::text), '') FROM generate_series(1, 4) n) FROM generate_series(1, 900000) id;
--: load
UPDATE profiles SET visits = visits + 1 WHERE id = ANY (ARRAY(SELECT (random() * 900000)::int FROM generate_series(1, 40)));
\sleep 5 ms
--: fault
ALTER SYSTEM SET full_page_writes = on;
SELECT pg_reload_conf();
--: undo
ALTER SYSTEM RESET full_page_writes;
SELECT pg_reload_conf();
