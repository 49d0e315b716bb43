-- A truncation takes long only on a large table or a slow file system. Here a signal stops it while it holds its lock.
--: setup
CREATE TABLE runs (id int PRIMARY KEY, log text) WITH (fillfactor = 10, autovacuum_enabled = off);
INSERT INTO runs VALUES (0, '');
CREATE VIEW truncating AS SELECT pid FROM pg_locks WHERE relation = 'runs'::regclass AND mode = 'AccessExclusiveLock' AND granted;
CREATE PROCEDURE signal(name text, pid int) LANGUAGE plpgsql AS $$ BEGIN
    EXECUTE format('COPY (SELECT WHERE false) TO PROGRAM %L', format('kill -%s %s', name, pid));
END $$;
CREATE PROCEDURE leave_empty_pages() LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO runs SELECT id, repeat('x', 800) FROM generate_series(1, 8000) id;
    ROLLBACK;
END $$;
--: load
SELECT log FROM runs WHERE id = 0;
--: repeat
VACUUM runs
--: fault
DO $$ DECLARE vacuum int; until timestamptz; BEGIN
    FOR attempt IN 1..15 LOOP
        CALL leave_empty_pages();
        until := clock_timestamp() + interval '2 seconds';
        WHILE clock_timestamp() < until LOOP
            COMMIT;
            FOR vacuum IN TABLE truncating LOOP
                CALL signal('STOP', vacuum);
                PERFORM pg_sleep(0.2);
                IF EXISTS (TABLE truncating) THEN RETURN; END IF;
                CALL signal('CONT', vacuum);
            END LOOP;
        END LOOP;
    END LOOP;
END $$;
--: undo
SELECT format('CALL signal(%L, %s)', 'CONT', pid) AS run FROM truncating;
--: twin fault
CALL leave_empty_pages();
VACUUM runs;
