--: settings
max_prepared_transactions = 80
--: setup
CREATE TABLE tenants (id int PRIMARY KEY);
INSERT INTO tenants VALUES (1);
CREATE TABLE usage (tenant int REFERENCES tenants);
--: load
INSERT INTO usage VALUES (1);
--: fault
SELECT format('BEGIN; SELECT count(*) FROM (SELECT FROM tenants FOR KEY SHARE) locked; PREPARE TRANSACTION %L', n) AS run
FROM generate_series(1, 80) n;
--: undo
SELECT format('ROLLBACK PREPARED %L', gid) AS run FROM pg_prepared_xacts;
--: twin fault
SELECT format('BEGIN; SELECT count(*) FROM (SELECT FROM tenants FOR KEY SHARE) locked; PREPARE TRANSACTION %L', n) AS run
FROM generate_series(1, 2) n;
--: twin undo
SELECT format('ROLLBACK PREPARED %L', gid) AS run FROM pg_prepared_xacts;
