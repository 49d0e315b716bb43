--: setup
CREATE TABLE devices (id int PRIMARY KEY, name text, seen timestamptz) WITH (fillfactor = 70);
INSERT INTO devices SELECT id, md5(id::text), now() FROM generate_series(1, 10000) id;
--: load
\set id random(1, 10000)
UPDATE devices SET seen = now() WHERE id = :id;
--: fault
CREATE INDEX devices_seen ON devices (seen);
--: undo
DROP INDEX devices_seen;
--: twin fault
CREATE INDEX ON devices (name);
