-- What the data and the scripts make values with. The same number always gives the same value.
CREATE SCHEMA IF NOT EXISTS twin;

CREATE OR REPLACE FUNCTION twin.hash(n bigint, salt int) RETURNS bigint
IMMUTABLE PARALLEL SAFE LANGUAGE sql AS $$ SELECT hashint8extended(n, salt) & 9223372036854775807 $$;

-- From 0 to below 1.
CREATE OR REPLACE FUNCTION twin.chance(n bigint, salt int) RETURNS float8
IMMUTABLE PARALLEL SAFE LANGUAGE sql AS $$ SELECT (hashint8extended(n, salt) & 4294967295) / 4294967296::float8 $$;

-- From 1 to count. With a skew above 1, low numbers come more often.
CREATE OR REPLACE FUNCTION twin.one_of(n bigint, salt int, count bigint, skew float8) RETURNS bigint
IMMUTABLE PARALLEL SAFE LANGUAGE sql AS $$ SELECT 1 + floor(count * exp(greatest(-99, skew * ln(twin.chance(n, salt) + 1e-11))))::bigint $$;

CREATE OR REPLACE FUNCTION twin.long_text(n bigint, salt int, length int) RETURNS text
IMMUTABLE PARALLEL SAFE LANGUAGE plpgsql AS $$
BEGIN
    RETURN (SELECT left(string_agg(encode(sha512(int8send(n) || int4send(salt) || int4send(part)), 'hex'), ''), length)
            FROM generate_series(0, length / 128) part);
END $$;

-- It does not compress, so it takes the room that the source's values took.
CREATE OR REPLACE FUNCTION twin.text(n bigint, salt int, length int) RETURNS text
IMMUTABLE PARALLEL SAFE LANGUAGE sql AS $$
    SELECT CASE WHEN length <= 128 THEN left(encode(sha512(int8send(n) || int4send(salt)), 'hex'), length)
        ELSE twin.long_text(n, salt, length) END $$;

CREATE OR REPLACE FUNCTION twin.words(n bigint, salt int, length int) RETURNS text
IMMUTABLE PARALLEL SAFE LANGUAGE sql AS $$ SELECT replace(twin.text(n, salt, length), 'f', ' ') $$;

-- Short text that differs for each number, for as long as its length allows.
CREATE OR REPLACE FUNCTION twin.code(n bigint, length int) RETURNS text
IMMUTABLE PARALLEL SAFE LANGUAGE sql AS $$ SELECT right(lpad(to_hex(n * 40503), 16, '0'), length) $$;

CREATE OR REPLACE FUNCTION twin.texts(n bigint, salt int, count int, length int) RETURNS text[]
IMMUTABLE PARALLEL SAFE LANGUAGE plpgsql AS $$
BEGIN
    RETURN ARRAY(SELECT twin.text(n * 31 + part, salt, length) FROM generate_series(1, count) part);
END $$;

-- An object of about that many bytes.
CREATE OR REPLACE FUNCTION twin.json(n bigint, salt int, bytes int) RETURNS jsonb
IMMUTABLE PARALLEL SAFE LANGUAGE plpgsql AS $$
DECLARE
    keys int := least(9, (bytes + 30) / 48);
BEGIN
    RETURN (SELECT coalesce(jsonb_object_agg('k' || part, twin.text(n * 31 + part, salt, greatest(0, (bytes - 8) / greatest(1, keys) - 10))), '{}')
            FROM generate_series(1, keys) part);
END $$;

CREATE OR REPLACE FUNCTION twin.bytes(target regclass) RETURNS bigint
LANGUAGE sql AS $$
    SELECT sum(pg_relation_size(oid) + coalesce(pg_relation_size(reltoastrelid), 0))::bigint FROM pg_class
    WHERE oid = ANY (target::oid || ARRAY(SELECT relid::oid FROM pg_partition_tree(target))) $$;

-- Fills a table with the rows from a number on. If they take fewer bytes than the source's did, further rows go evenly between
-- them and are deleted again, which leaves the same room in each page.
CREATE OR REPLACE PROCEDURE twin.fill(target regclass, first bigint, rows bigint, bytes bigint, columns text, "values" text)
LANGUAGE plpgsql AS $$
DECLARE
    insertion text := format('INSERT INTO %s %s OVERRIDING SYSTEM VALUE SELECT %s FROM (SELECT $1 + (g - 1) * $2 / $3 AS n '
        'FROM (SELECT generate_series(1, $3) AS g) series OFFSET 0) made', target, columns, "values");
    tried bigint := 0;
    total bigint := rows;
BEGIN
    IF bytes > 0 THEN
        WHILE twin.bytes(target) < least(bytes, 4000000) LOOP
            EXECUTE insertion USING first, rows, tried / 2 + 100;
            tried := tried + tried / 2 + 100;
        END LOOP;
        total := tried * (bytes::float8 / twin.bytes(target));
        EXECUTE format('TRUNCATE %s', target);
    END IF;
    IF total < rows * 1.01 THEN
        EXECUTE insertion USING first, rows, rows;
        RETURN;
    END IF;
    CREATE TEMPORARY TABLE spare (part oid, place tid);
    EXECUTE format('WITH added AS (%s RETURNING tableoid AS part, ctid AS place) INSERT INTO spare SELECT part, place '
        'FROM (SELECT *, row_number() OVER () AS g FROM added) numbered WHERE g * $2 / $3 = (g - 1) * $2 / $3', insertion)
        USING first, rows, total;
    EXECUTE format('DELETE FROM %s filled USING spare WHERE filled.tableoid = spare.part AND filled.ctid = spare.place', target);
    DROP TABLE spare;
END $$;

-- Rebuilds a B-tree with as much room in its pages as it takes to be as large as the source's.
CREATE OR REPLACE PROCEDURE twin.loosen(name text, bytes bigint)
LANGUAGE plpgsql AS $$
DECLARE
    index regclass := to_regclass(name);
    own int := (SELECT option_value FROM pg_class, pg_options_to_table(reloptions) WHERE oid = index AND option_name = 'fillfactor');
BEGIN
    IF pg_relation_size(index) < 0.85 * bytes THEN
        EXECUTE format('ALTER INDEX %s SET (fillfactor = %s)', index, greatest(10, coalesce(own, 90) * pg_relation_size(index) / bytes));
        EXECUTE format('REINDEX INDEX %s', index);
        EXECUTE format('ALTER INDEX %s %s', index, coalesce('SET (fillfactor = ' || own || ')', 'RESET (fillfactor)'));
    END IF;
END $$;
