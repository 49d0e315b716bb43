--: settings
fsync = on
checkpoint_timeout = 1h
shared_buffers = 16MB
--: setup
CREATE TABLE documents (id int PRIMARY KEY, body text) WITH (fillfactor = 10, autovacuum_enabled = off);
INSERT INTO documents SELECT id, repeat('x', 800) FROM generate_series(1, 10000) id;
VACUUM documents;
CHECKPOINT;
--: load
SELECT sum(length((SELECT body FROM documents WHERE id = wanted)))
FROM (SELECT (random() * (SELECT max(id) FROM documents))::int AS wanted FROM generate_series(1, 300)) ids;
--: repeat
SELECT format('COPY (SELECT WHERE false) TO PROGRAM %L', format('dd if=%s iflag=nocache count=0', pg_relation_filepath('documents'))) AS run
