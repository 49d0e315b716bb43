--: setup
CREATE TABLE jobs (id bigserial PRIMARY KEY, payload text) WITH (autovacuum_vacuum_scale_factor = 0);
INSERT INTO jobs (payload) SELECT repeat('x', 400) FROM generate_series(1, 5000);
--: load
INSERT INTO jobs (payload) SELECT repeat('x', 400) FROM generate_series(1, 30);
DELETE FROM jobs WHERE id = ANY (ARRAY(SELECT id FROM jobs ORDER BY id LIMIT 30 FOR UPDATE SKIP LOCKED));
--: hold
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT 1;
--: twin hold
BEGIN;
