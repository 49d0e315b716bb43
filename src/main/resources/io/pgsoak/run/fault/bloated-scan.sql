--: setup
CREATE TABLE leases (id int, until timestamptz, holder text) WITH (autovacuum_vacuum_scale_factor = 0);
--: beside
DELETE FROM leases;
INSERT INTO leases SELECT id, now(), repeat('x', 400) FROM generate_series(1, 500) id
--: load
SELECT count(*) FROM leases WHERE until > now();
--: fault
ALTER TABLE leases SET (autovacuum_enabled = off);
--: undo
ALTER TABLE leases RESET (autovacuum_enabled);
TRUNCATE leases;
