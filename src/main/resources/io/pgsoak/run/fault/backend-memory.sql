--: setup
CREATE SEQUENCE statements;
CREATE TABLE application AS SELECT false AS forgets;
CREATE PROCEDURE search() LANGUAGE plpgsql AS $$ DECLARE name text := 'search' || nextval('statements'); BEGIN
    EXECUTE format('PREPARE %s AS SELECT %L', name, repeat('x', 30000));
    IF NOT (SELECT forgets FROM application) THEN EXECUTE 'DEALLOCATE ' || name; END IF;
END $$;
--: load
CALL search();
\sleep 100 ms
--: fault
UPDATE application SET forgets = true;
--: undo
UPDATE application SET forgets = false;
