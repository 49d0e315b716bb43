-- The delay stands in for a slow flush, which commits otherwise share.
--: settings
fsync = on
checkpoint_timeout = 1h
commit_delay = 40000
commit_siblings = 0
--: setup
CREATE TABLE calls (id bigserial PRIMARY KEY);
--: load
INSERT INTO calls DEFAULT VALUES;
--: fault
CREATE FUNCTION after_insert() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_notify('calls', NEW.id::text); RETURN NULL; END $$;
CREATE TRIGGER after_insert AFTER INSERT ON calls FOR EACH ROW EXECUTE FUNCTION after_insert();
--: undo
CREATE OR REPLACE FUNCTION after_insert() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN NULL; END $$;
--: twin fault
CREATE FUNCTION after_insert() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM NEW.id; RETURN NULL; END $$;
CREATE TRIGGER after_insert AFTER INSERT ON calls FOR EACH ROW EXECUTE FUNCTION after_insert();
