--: settings
max_prepared_transactions = 40
--: setup
CREATE TABLE projects AS SELECT id FROM generate_series(1, 10000) id;
ALTER TABLE projects ADD PRIMARY KEY (id);
--: load
SELECT count(*) FROM (SELECT FROM projects WHERE id = ANY (ARRAY(SELECT (random() * 10000)::int FROM generate_series(1, 200))) FOR KEY SHARE) locked;
--: repeat
DO $$ BEGIN FOR i IN 1..400 LOOP
    BEGIN PERFORM FROM projects WHERE id = (SELECT (random() * 10000)::int) FOR KEY SHARE; EXCEPTION WHEN lock_not_available THEN NULL; END;
END LOOP; END $$
--: fault
SELECT format('BEGIN; SELECT count(*) FROM (SELECT FROM projects FOR KEY SHARE) locked; PREPARE TRANSACTION %L', n) AS run
FROM generate_series(1, 40) n;
--: undo
SELECT format('ROLLBACK PREPARED %L', gid) AS run FROM pg_prepared_xacts;
--: twin fault
SELECT format('BEGIN; SELECT count(*) FROM (SELECT FROM projects FOR KEY SHARE) locked; PREPARE TRANSACTION %L', n) AS run
FROM generate_series(1, 1) n;
--: twin undo
SELECT format('ROLLBACK PREPARED %L', gid) AS run FROM pg_prepared_xacts;
