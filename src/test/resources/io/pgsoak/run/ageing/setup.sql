-- Keys, constraints and storage of every kind that a copy of a row must get past.
CREATE DOMAIN address AS text CHECK (VALUE LIKE '%@%');
CREATE TABLE "Users: all?" (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY, email address NOT NULL, copy int, joined timestamptz NOT NULL DEFAULT now());
CREATE UNIQUE INDEX ON "Users: all?" (lower(email));
CREATE TABLE orders (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(), buyer integer NOT NULL REFERENCES "Users: all?" DEFERRABLE INITIALLY DEFERRED,
    placed timestamptz NOT NULL DEFAULT now(), due timestamptz NOT NULL DEFAULT now() + '1 day', state text NOT NULL DEFAULT 'new',
    CHECK (due > placed));
CREATE INDEX ON orders (placed);
CREATE INDEX ON orders (state);
CREATE TABLE lines (
    order_id uuid REFERENCES orders, place smallint, price numeric, total numeric GENERATED ALWAYS AS (2 * price) STORED,
    PRIMARY KEY (order_id, place)) PARTITION BY HASH (order_id);
CREATE TABLE lines_0 PARTITION OF lines FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE lines_1 PARTITION OF lines FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE SEQUENCE numbers;
CREATE TABLE documents (id bigint PRIMARY KEY, parent bigint REFERENCES documents, body text);
ALTER TABLE documents ALTER body SET STORAGE EXTERNAL;
CREATE TABLE audit (id bigserial, at timestamptz DEFAULT now(), PRIMARY KEY (id, at)) PARTITION BY RANGE (at);
CREATE TABLE audit_now PARTITION OF audit FOR VALUES FROM (now() - interval '1 minute') TO (MAXVALUE);
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO audit DEFAULT VALUES; RETURN NULL; END $$;
CREATE TRIGGER noted AFTER INSERT ON lines FOR EACH ROW EXECUTE FUNCTION note();
CREATE TABLE mail (box text, id bigserial, urgent boolean, PRIMARY KEY (box, id)) PARTITION BY LIST (box);
CREATE TABLE mail_out PARTITION OF mail FOR VALUES IN ('out');
CREATE UNIQUE INDEX ON mail_out (box) WHERE urgent;
CREATE TABLE counters (id integer PRIMARY KEY, hits bigint NOT NULL DEFAULT 0);
INSERT INTO counters SELECT generate_series(1, 1000);
CREATE TABLE queue (id bigserial PRIMARY KEY);
CREATE TABLE tokens (token text UNIQUE DEFERRABLE);
CREATE TABLE sessions (seen timestamptz DEFAULT now());
CREATE INDEX ON sessions (seen);
-- Its numbers follow a little behind those of a sequence, and cannot be copied to below the first.
CREATE TABLE invoice_counter AS SELECT 0::bigint AS last;
CREATE TABLE invoices (number bigint PRIMARY KEY CHECK (number > 0));
CREATE TABLE latest (id bigserial PRIMARY KEY);
