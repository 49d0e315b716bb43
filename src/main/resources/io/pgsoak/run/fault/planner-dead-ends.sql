--: setup
CREATE TABLE readings (id bigserial PRIMARY KEY, alarm boolean DEFAULT false) WITH (autovacuum_vacuum_scale_factor = 0);
ALTER INDEX readings_pkey SET (fillfactor = 10);
CREATE INDEX ON readings (alarm) WHERE alarm;
INSERT INTO readings SELECT FROM generate_series(1, 10000);
--: beside
INSERT INTO readings SELECT FROM generate_series(1, 2000);
DELETE FROM readings WHERE id BETWEEN (SELECT currval('readings_id_seq') - 11999) AND (SELECT currval('readings_id_seq') - 10000)
--: load
SELECT count(*) FROM readings WHERE id > 0 AND alarm;
--: fault
ALTER TABLE readings SET (autovacuum_enabled = off);
--: undo
ALTER TABLE readings RESET (autovacuum_enabled);
