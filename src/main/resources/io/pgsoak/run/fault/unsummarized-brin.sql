--: setup
CREATE TABLE samples (id bigserial, note text) WITH (autovacuum_vacuum_insert_scale_factor = 0, autovacuum_vacuum_insert_threshold = 100);
INSERT INTO samples (note) SELECT repeat('x', 100) FROM generate_series(1, 100000);
CREATE INDEX ON samples USING brin (id) WITH (pages_per_range = 16);
--: beside
INSERT INTO samples (note) SELECT repeat('x', 100) FROM generate_series(1, 1000)
--: load
\set id random(1, 100000)
SELECT note FROM samples WHERE id = :id;
--: fault
ALTER TABLE samples SET (autovacuum_enabled = off);
--: undo
ALTER TABLE samples RESET (autovacuum_enabled);
