--: settings
autovacuum_freeze_max_age = 100000
--: setup
CREATE TABLE objects WITH (fillfactor = 10) AS SELECT id FROM generate_series(1, 60000) id;
ALTER TABLE objects ADD PRIMARY KEY (id);
--: load
\set id random(1, 60000)
SELECT id FROM objects WHERE id = :id;
--: repeat
SELECT 'ALTER TABLE objects ADD IF NOT EXISTS note text' AS run
FROM pg_stat_activity WHERE query LIKE 'autovacuum:%objects (to prevent wraparound)'
--: fault
ALTER TABLE objects SET (autovacuum_vacuum_cost_limit = 1, autovacuum_vacuum_cost_delay = 100);
DO $$ BEGIN FOR i IN 1..110000 LOOP
    BEGIN PERFORM pg_logical_emit_message(true, 'app', ''); EXCEPTION WHEN raise_exception THEN NULL; END;
END LOOP; END $$;
--: undo
SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE query LIKE 'ALTER TABLE objects ADD%';
--: twin fault
DO $$ BEGIN FOR i IN 1..110000 LOOP
    BEGIN PERFORM pg_logical_emit_message(true, 'app', ''); EXCEPTION WHEN raise_exception THEN NULL; END;
END LOOP; END $$;
ALTER TABLE objects ADD note text;
