--: setup
CREATE TABLE orders (id bigserial PRIMARY KEY);
CREATE TABLE totals AS SELECT id, 0 AS orders FROM generate_series(0, 999) id;
ALTER TABLE totals ADD PRIMARY KEY (id);
--: load
BEGIN;
INSERT INTO orders DEFAULT VALUES;
\sleep 50 ms
COMMIT;
--: fault
CREATE FUNCTION after_insert() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN UPDATE totals SET orders = orders + 1 WHERE id = 0; RETURN NULL; END $$;
CREATE TRIGGER after_insert AFTER INSERT ON orders FOR EACH ROW EXECUTE FUNCTION after_insert();
--: undo
CREATE OR REPLACE FUNCTION after_insert() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN NULL; END $$;
--: twin fault
CREATE FUNCTION after_insert() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN UPDATE totals SET orders = orders + 1 WHERE id = NEW.id % 1000; RETURN NULL; END $$;
CREATE TRIGGER after_insert AFTER INSERT ON orders FOR EACH ROW EXECUTE FUNCTION after_insert();
