--: setup
CREATE TABLE jobs AS SELECT id, 0 AS tries FROM generate_series(1, 20000) id;
ALTER TABLE jobs ADD PRIMARY KEY (id);
--: load
\set id random(1, 19950)
UPDATE jobs SET tries = tries + 1 WHERE id BETWEEN :id AND :id + 49;
SELECT pg_notify('jobs', repeat(n::text, 7000)) FROM generate_series(1, 6) n;
--: hold
LISTEN jobs;
--: twin hold
LISTEN others;
