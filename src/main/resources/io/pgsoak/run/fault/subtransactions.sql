--: setup
CREATE TABLE imports (id int);
CREATE TABLE accounts (id int PRIMARY KEY, balance int) WITH (fillfactor = 40);
INSERT INTO accounts SELECT id, 0 FROM generate_series(1, 4000) id;
-- Leaves each row written by another subtransaction, with ids that lie further apart than the cache reaches.
CREATE PROCEDURE settle() LANGUAGE plpgsql AS $$
DECLARE account int;
BEGIN
    FOR account IN SELECT id FROM accounts ORDER BY random() LOOP
        BEGIN UPDATE accounts SET balance = balance + 1 WHERE id = account; EXCEPTION WHEN raise_exception THEN NULL; END;
        FOR i IN 1..40 LOOP
            BEGIN PERFORM pg_logical_emit_message(true, 'app', ''); EXCEPTION WHEN raise_exception THEN NULL; END;
        END LOOP;
    END LOOP;
END $$;
--: load
SELECT sum(balance) FROM accounts;
--: hold
BEGIN;
DO $$ BEGIN FOR i IN 1..70 LOOP
    BEGIN INSERT INTO imports VALUES (i); EXCEPTION WHEN unique_violation THEN NULL; END;
END LOOP; END $$;
--: fault
CALL settle();
--: twin hold
BEGIN;
DO $$ BEGIN FOR i IN 1..10 LOOP
    BEGIN INSERT INTO imports VALUES (i); EXCEPTION WHEN unique_violation THEN NULL; END;
END LOOP; END $$;
--: twin fault
CALL settle();
