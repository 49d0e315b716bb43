--: setup
CREATE TABLE invoices (id bigserial PRIMARY KEY);
CREATE TABLE payments (invoice integer REFERENCES invoices);
--: load
WITH new AS (INSERT INTO invoices DEFAULT VALUES RETURNING id) INSERT INTO payments TABLE new;
--: fault
SELECT setval('invoices_id_seq', 2140000000);
--: undo
BEGIN;
LOCK payments, invoices;
ALTER TABLE payments ALTER invoice TYPE bigint;
COMMIT;
--: twin fault
BEGIN;
LOCK payments, invoices;
ALTER TABLE payments ALTER invoice TYPE bigint;
COMMIT;
SELECT setval('invoices_id_seq', 2140000000);
