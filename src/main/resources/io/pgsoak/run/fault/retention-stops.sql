--: setup
CREATE TABLE events (at timestamptz DEFAULT now(), note text) WITH (autovacuum_vacuum_scale_factor = 0);
CREATE INDEX ON events (at);
CREATE TABLE retention AS SELECT interval '2 seconds' AS period;
--: beside
INSERT INTO events (note) SELECT md5(n::text) FROM generate_series(1, 1000) n;
DELETE FROM events WHERE at < now() - (SELECT period FROM retention)
--: load
SELECT count(*) FROM events WHERE note LIKE 'x%';
--: fault
UPDATE retention SET period = '1 day';
--: undo
UPDATE retention SET period = '2 seconds';
TRUNCATE events;
