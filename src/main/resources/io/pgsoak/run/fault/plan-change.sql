--: setup
CREATE TABLE members AS SELECT id, id AS account, md5(id::text) AS name FROM generate_series(1, 50000) id;
CREATE INDEX ON members (account);
--: load
\set account random(1, 50000)
SELECT name FROM members WHERE account = :account;
--: fault
ALTER TABLE members ALTER account SET (n_distinct = 1);
ANALYZE members;
--: undo
ALTER TABLE members ALTER account RESET (n_distinct);
ANALYZE members;
--: twin fault
ANALYZE members;
