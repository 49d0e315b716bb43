-- The kernel's cache is emptied all the time, as on a host that has no memory for it.
--: settings
fsync = on
checkpoint_timeout = 1h
shared_buffers = 16MB
--: setup
CREATE TABLE documents (id int PRIMARY KEY, body text) WITH (fillfactor = 10, autovacuum_enabled = off);
INSERT INTO documents SELECT id, repeat('x', 800) FROM generate_series(1, 600) id;
--: beside
SELECT format('COPY (SELECT WHERE false) TO PROGRAM %L', format('dd if=%s iflag=nocache count=0', pg_relation_filepath('documents'))) AS run
--: load
SELECT sum(length((SELECT body FROM documents WHERE id = wanted)))
FROM (SELECT (random() * (SELECT max(id) FROM documents))::int AS wanted FROM generate_series(1, 300)) ids;
--: fault
INSERT INTO documents SELECT id, repeat('x', 800) FROM generate_series(601, 10000) id;
VACUUM documents;
CHECKPOINT;
--: undo
DELETE FROM documents WHERE id > 600;
VACUUM FULL documents;
--: twin fault
INSERT INTO documents SELECT id, repeat('x', 800) FROM generate_series(601, 900) id;
