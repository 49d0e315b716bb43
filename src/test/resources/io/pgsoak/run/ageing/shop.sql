\set counter random(1, 1000)
BEGIN;
INSERT INTO "Users: all?" (email) VALUES (md5(random()::text) || '@example.com') RETURNING id AS buyer \gset
WITH placed AS (INSERT INTO orders (buyer) VALUES (:buyer) RETURNING id)
INSERT INTO lines (order_id, place, price) SELECT id, place, 5 FROM placed, generate_series(1, 2) place;
INSERT INTO documents SELECT nextval('numbers'), (SELECT max(id) FROM documents), repeat('x', CASE WHEN :counter > 990 THEN 3000 ELSE 9 END);
INSERT INTO mail (box) VALUES ('out');
UPDATE counters SET hits = hits + 1 WHERE id = :counter;
INSERT INTO queue DEFAULT VALUES RETURNING id AS job \gset
DELETE FROM queue WHERE id = :job;
INSERT INTO tokens VALUES (md5(random()::text));
INSERT INTO sessions DEFAULT VALUES;
DELETE FROM sessions WHERE seen < now() - interval '1 hour';
INSERT INTO latest DEFAULT VALUES RETURNING id AS newest \gset
DELETE FROM latest WHERE id = :newest - 20000;
\if :newest > 20
WITH drawn AS (UPDATE invoice_counter SET last = last + 1 RETURNING last) INSERT INTO invoices TABLE drawn;
\endif
COMMIT;
