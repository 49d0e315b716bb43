package io.pgsoak.bench.verdicts;

import io.pgsoak.bench.verdicts.Load.Churn;
import java.util.EnumSet;
import java.util.List;

/**
 * A part of a schema with its scripts. Each starts at the size that it keeps, or grows only by live rows. No statement
 * scans from the dead end of an index, so that a fault costs little CPU.
 */
enum Shape {
    QUEUE(Shape::queue),
    DOCUMENTS(Shape::documents),
    PARTITIONS(Shape::partitions),
    LOG(Shape::log),
    COUNTERS(Shape::counters),
    FOREIGN_KEYS(Shape::foreignKeys),
    TEMP_TABLES(Shape::tempTables),
    LARGE_OBJECTS(Shape::largeObjects),
    ACCOUNTS(Shape::accounts),
    HASH(Shape::sessions),
    GIST((load, tps) -> positions(load, tps, "vehicles", "gist")),
    SPGIST((load, tps) -> positions(load, tps, "couriers", "spgist")),
    GROWING_GIN(Shape::articles),
    GROWING_GIST(Shape::places),
    GIN_WITH_NEW_KEYS(Shape::tasks),
    SPARSE_KEYS(Shape::messages);

    static final List<Shape> HEALTHY = List.copyOf(EnumSet.range(QUEUE, GROWING_GIST));

    /** Those that add a {@link Churn}. */
    static final List<Shape> CHURNING = List.of(QUEUE, DOCUMENTS, FOREIGN_KEYS, ACCOUNTS, HASH, GIST, SPGIST);

    private interface Definition {
        void addTo(Load load, double tps);
    }

    @SuppressWarnings("ImmutableEnumChecker") // The definitions have no state.
    private final Definition definition;

    Shape(Definition definition) {
        this.definition = definition;
    }

    void addTo(Load load, double tps) {
        definition.addTo(load, tps);
    }

    /** The rows that each transaction must write for 30 to 80 kB a second. */
    private static int batch(Load load, double tps, int rowBytes) {
        return (int) Math.ceil(load.between(30, 80) * 1024 / tps / rowBytes);
    }

    private static void queue(Load load, double tps) {
        int width = load.between(700, 1500);
        int batch = batch(load, tps, width);
        int rows = load.between(2000, 6000);
        load.setup("""
                CREATE TABLE jobs (id bigserial PRIMARY KEY, state text NOT NULL DEFAULT 'waiting', payload text);
                CREATE INDEX jobs_waiting ON jobs (id) WHERE state = 'waiting';
                INSERT INTO jobs (state, payload) SELECT 'done', repeat('j', %d) FROM generate_series(1, %d);
                """, width, rows);
        load.script("enqueue", tps / 2, """
                WITH added AS (INSERT INTO jobs (payload) SELECT repeat('j', %d) FROM generate_series(1, %d) RETURNING id)
                DELETE FROM jobs WHERE id = ANY (ARRAY(SELECT id - %d FROM added));
                """, width, batch, rows);
        load.script("work", tps / 2, """
                UPDATE jobs SET state = 'done' WHERE id = ANY (ARRAY(
                  SELECT id FROM jobs WHERE state = 'waiting' AND id > (SELECT last_value - %d FROM jobs_id_seq)
                  ORDER BY id LIMIT %d FOR UPDATE SKIP LOCKED));
                """, 10 * batch, 2 * batch);
        load.churns.add(new Churn("jobs", rows, tps * batch));
    }

    private static void documents(Load load, double tps) {
        int bytes = load.between(6, 14) * 1024;
        int batch = batch(load, tps, bytes);
        int rows = load.between(300, 800);
        String body = "jsonb_build_object('text', repeat(md5(random()::text), " + bytes / 32 + "))";
        String tags = "jsonb_build_array((random() * 20)::int, (random() * 100)::int, (random() * 300)::int)";
        load.setup("""
                CREATE TABLE documents (id int PRIMARY KEY, tags jsonb, body jsonb);
                ALTER TABLE documents ALTER body SET STORAGE external;
                INSERT INTO documents SELECT g, %s, %s FROM generate_series(1, %d) g;
                CREATE INDEX documents_tags ON documents USING gin (tags) WITH (fastupdate = %s);
                """, tags, body, rows, load.oneOf(List.of("on", "off")));
        load.script("edit", tps * 0.8, """
                \\set id random(1, %d)
                UPDATE documents SET tags = %s, body = %s WHERE id BETWEEN :id AND :id + %d;
                """, rows - batch + 1, tags, body, batch - 1);
        load.script("search", tps * 0.2, """
                \\set tag random(100, 300)
                SELECT count(*) FROM documents WHERE tags @> jsonb_build_array(:tag::int);
                """);
        load.churns.add(new Churn("documents", rows, tps * 0.8 * batch));
    }

    private static void partitions(Load load, double tps) {
        int width = load.between(500, 1000);
        int batch = batch(load, tps, 2 * width);
        int span = (int) Math.max(10, tps * load.period(45, 120));
        int kept = load.between(3, 5);
        load.setup("""
                CREATE TABLE readings (batch bigint NOT NULL, at timestamptz DEFAULT now(), device int, payload text)
                  PARTITION BY RANGE (batch);
                CREATE INDEX ON readings USING brin (at);
                CREATE INDEX ON readings (device);
                CREATE SEQUENCE readings_batch START %5$d;
                CREATE FUNCTION rotate_readings(newest bigint) RETURNS void LANGUAGE plpgsql AS $$
                BEGIN
                  FOR p IN greatest(0, newest - %2$d) .. newest + 2 LOOP
                    CONTINUE WHEN to_regclass('readings_' || p) IS NOT NULL;
                    EXECUTE format('CREATE TABLE readings_%%s PARTITION OF readings FOR VALUES FROM (%%s) TO (%%s)',
                      p, p * %1$d, (p + 1) * %1$d);
                  END LOOP;
                  FOR p IN 0 .. newest - %2$d - 1 LOOP
                    CONTINUE WHEN to_regclass('readings_' || p) IS NULL;
                    EXECUTE 'DROP TABLE readings_' || p;
                  END LOOP;
                END $$;
                SELECT rotate_readings(%2$d);
                INSERT INTO readings (batch, device, payload)
                  SELECT b, d, repeat('r', %3$d) FROM generate_series(0, %1$d * %2$d - 1) b, generate_series(1, %4$d) d;
                """, span, kept, width, batch, span * kept);
        load.script("record", tps, """
                SELECT nextval('readings_batch') AS batch \\gset
                INSERT INTO readings (batch, device, payload) SELECT :batch, d, repeat('r', %2$d) FROM generate_series(1, %3$d) d;
                \\if :batch %% %1$d = 0
                SELECT rotate_readings(:batch::bigint / %1$d);
                \\endif
                """, span, width, batch);
    }

    private static void log(Load load, double tps) {
        int width = load.between(400, 1200);
        load.setup("""
                CREATE TABLE events (id bigserial PRIMARY KEY, at timestamptz DEFAULT now(), account int, line text);
                CREATE INDEX events_at ON events USING brin (at);
                CREATE INDEX events_account ON events (account);
                """);
        load.script("append", tps, """
                INSERT INTO events (account, line) SELECT random() * 5000, repeat('e', %d) FROM generate_series(1, %d);
                """, width, batch(load, tps, width));
    }

    private static void counters(Load load, double tps) {
        int rows = load.between(500, 2000);
        int batch = load.between(3, 12);
        load.setup("""
                CREATE TABLE counters (id int PRIMARY KEY, hits bigint NOT NULL) WITH (fillfactor = %d);
                INSERT INTO counters SELECT g, 0 FROM generate_series(1, %d) g;
                """, load.oneOf(List.of(50, 80, 100)), rows);
        load.script("count", tps, """
                \\set id random_exponential(1, %d, 3)
                UPDATE counters SET hits = hits + 1 WHERE id BETWEEN :id AND :id + %d;
                """, rows - batch + 1, batch - 1);
    }

    private static void foreignKeys(Load load, double tps) {
        int width = load.between(1000, 1700);
        int lines = batch(load, tps, width);
        int orders = load.between(3000, 6000) / lines;
        load.setup("""
                CREATE TABLE customers (id int PRIMARY KEY, orders int NOT NULL DEFAULT 0);
                CREATE TABLE orders (id bigserial PRIMARY KEY, customer int NOT NULL REFERENCES customers);
                CREATE TABLE order_lines (
                  order_id bigint REFERENCES orders ON DELETE CASCADE, line int, note text, PRIMARY KEY (order_id, line));
                INSERT INTO customers SELECT generate_series(1, 1000);
                INSERT INTO orders (customer) SELECT 1 + g %% 1000 FROM generate_series(1, %d) g;
                INSERT INTO order_lines SELECT id, g, repeat('o', %d) FROM orders, generate_series(1, %d) g ORDER BY 1, 2;
                """, orders, width, lines);
        load.script("order", tps, """
                \\set customer random(1, 1000)
                WITH buyer AS (UPDATE customers SET orders = orders + 1 WHERE id = :customer RETURNING id),
                  placed AS (INSERT INTO orders (customer) SELECT id FROM buyer RETURNING id),
                  purged AS (DELETE FROM orders WHERE id = (SELECT id - %d FROM placed))
                INSERT INTO order_lines SELECT id, g, repeat('o', %d) FROM placed, generate_series(1, %d) g;
                """, orders, width, lines);
        load.churns.add(new Churn("order_lines", orders * lines, tps * lines));
    }

    private static void tempTables(Load load, double tps) {
        StringBuilder columns = new StringBuilder("id int");
        for (int i = load.between(30, 50); i > 0; i--) {
            columns.append(", c").append(i).append(" int");
        }
        double creations = Math.min(tps, 2);
        load.setup("""
                CREATE TABLE prices (id int PRIMARY KEY, cents int);
                INSERT INTO prices SELECT g, g FROM generate_series(1, 2000) g;
                """);
        load.script("stage", creations, """
                BEGIN;
                CREATE TEMP TABLE staging (%s) ON COMMIT DROP;
                INSERT INTO staging (id) SELECT id FROM prices WHERE id <= 10;
                COMMIT;
                """, columns);
        load.script("price", Math.max(0.5, tps - creations), """
                \\set id random(1, 2000)
                SELECT cents FROM prices WHERE id = :id;
                """);
    }

    private static void largeObjects(Load load, double tps) {
        int rows = load.between(150, 400);
        load.setup("""
                CREATE TABLE upload AS
                  SELECT decode(string_agg(md5(g::text), ''), 'hex') AS bytes FROM generate_series(1, %d) g;
                CREATE TABLE files (id int PRIMARY KEY, content oid NOT NULL);
                INSERT INTO files SELECT g, lo_from_bytea(0, bytes) FROM upload, generate_series(1, %d) g;
                CREATE FUNCTION unlink_content() RETURNS trigger LANGUAGE plpgsql
                  AS $$ BEGIN PERFORM lo_unlink(OLD.content); RETURN NULL; END $$;
                CREATE TRIGGER unlink_content AFTER UPDATE ON files FOR EACH ROW EXECUTE FUNCTION unlink_content();
                """, batch(load, tps, 16), rows);
        load.script("replace", tps, """
                \\set id random(1, %d)
                UPDATE files SET content = (SELECT lo_from_bytea(0, bytes) FROM upload) WHERE id = :id;
                """, rows);
    }

    private static void accounts(Load load, double tps) {
        int width = load.between(700, 1400);
        int batch = batch(load, tps, width);
        int rows = load.between(4000, 10_000);
        load.setup("""
                CREATE TABLE accounts (id int PRIMARY KEY, balance int, profile text) WITH (fillfactor = %d);
                INSERT INTO accounts SELECT g, random() * 100000, repeat('a', %d) FROM generate_series(1, %d) g;
                CREATE INDEX accounts_balance ON accounts (balance);
                """, load.oneOf(List.of(90, 100)), width, rows);
        load.script("post", tps, """
                \\set id random(1, %d)
                UPDATE accounts SET balance = random() * 100000 WHERE id BETWEEN :id AND :id + %d;
                """, rows - batch + 1, batch - 1);
        load.churns.add(new Churn("accounts", rows, tps * batch));
    }

    private static void sessions(Load load, double tps) {
        int width = load.between(800, 1600);
        int batch = batch(load, tps, width);
        int rows = load.between(2000, 8000);
        load.setup("""
                CREATE TABLE sessions (id bigserial PRIMARY KEY, token uuid DEFAULT gen_random_uuid(), state text);
                INSERT INTO sessions (state) SELECT repeat('s', %d) FROM generate_series(1, %d);
                CREATE INDEX sessions_token ON sessions USING hash (token);
                """, width, rows);
        load.script("login", tps, """
                WITH opened AS (INSERT INTO sessions (state) SELECT repeat('s', %d) FROM generate_series(1, %d) RETURNING id)
                DELETE FROM sessions WHERE id = ANY (ARRAY(SELECT id - %d FROM opened));
                """, width, batch, rows);
        load.churns.add(new Churn("sessions", rows, tps * batch));
    }

    private static void positions(Load load, double tps, String table, String method) {
        int width = load.between(900, 1600);
        int batch = batch(load, tps, width);
        int rows = load.between(2000, 6000);
        load.setup("""
                CREATE TABLE %1$s (id int PRIMARY KEY, place point, route text);
                INSERT INTO %1$s SELECT g, point(random(), random()), repeat('p', %3$d) FROM generate_series(1, %4$d) g;
                CREATE INDEX %1$s_place ON %1$s USING %2$s (place);
                """, table, method, width, rows);
        load.script("move_" + table, tps, """
                \\set id random(1, %d)
                UPDATE %s SET place = point(random(), random()) WHERE id BETWEEN :id AND :id + %d;
                """, rows - batch + 1, table, batch - 1);
        load.churns.add(new Churn(table, rows, tps * batch));
    }

    private static void articles(Load load, double tps) {
        load.setup("""
                CREATE TABLE articles (id bigserial PRIMARY KEY, words text[], body text);
                CREATE INDEX articles_words ON articles USING gin (words);
                """);
        load.script("publish", tps, """
                INSERT INTO articles (words, body)
                  SELECT ARRAY(SELECT repeat(md5(floor(random() * %d)::text), 3) FROM generate_series(1, 10) WHERE g > 0),
                    repeat('b', 600)
                  FROM generate_series(1, %d) g;
                """, load.oneOf(List.of(20_000, 1_000_000_000)), batch(load, tps, 6000));
    }

    private static void places(Load load, double tps) {
        int width = load.between(200, 600);
        load.setup("""
                CREATE TABLE places (id bigserial PRIMARY KEY, spot point, name text);
                CREATE INDEX places_spot ON places USING gist (spot);
                """);
        load.script("mark", tps, """
                INSERT INTO places (spot, name) SELECT point(random(), random()), repeat('n', %d) FROM generate_series(1, %d);
                """, width, batch(load, tps, 1000));
    }

    /** GIN never removes a key from its entry tree. */
    private static void tasks(Load load, double tps) {
        int rows = load.between(100, 400);
        String labels = "ARRAY(SELECT repeat(md5(random()::text), 8) FROM generate_series(1, %d) WHERE g > 0)"
                .formatted(batch(load, tps, 550));
        load.setup("""
                CREATE TABLE tasks (id bigserial PRIMARY KEY, labels text[]);
                INSERT INTO tasks (labels) SELECT %s FROM generate_series(1, %d) g;
                CREATE INDEX tasks_labels ON tasks USING gin (labels);
                """, labels, rows);
        load.script("label", tps, """
                WITH made AS (INSERT INTO tasks (labels) SELECT %s FROM generate_series(1, 1) g RETURNING id)
                DELETE FROM tasks WHERE id = (SELECT id - %d FROM made);
                """, labels, rows);
    }

    /** One row stays on each leaf page, so vacuum can free none. For each that stays, one of the oldest goes. */
    private static void messages(Load load, double tps) {
        int batch = batch(load, tps, 450);
        int old = (int) (1.1 * tps * batch * load.seconds / 15);
        load.setup("""
                CREATE TABLE messages (id bigserial PRIMARY KEY, path text NOT NULL);
                INSERT INTO messages SELECT -g, rpad('0' || g, 400, 'm') FROM generate_series(1, %d) g;
                INSERT INTO messages (path) SELECT rpad('1' || g, 400, 'm') FROM generate_series(1, 1500) g;
                CREATE INDEX messages_path ON messages (path);
                """, old);
        load.script("send", tps, """
                WITH sent AS (
                  INSERT INTO messages SELECT id, rpad((2000000000 + id)::text, 400, 'm')
                  FROM (SELECT nextval('messages_id_seq') id FROM generate_series(1, %d)) ids RETURNING id)
                DELETE FROM messages
                WHERE id = ANY (ARRAY(SELECT CASE WHEN id %% 15 = 0 THEN 100 - id / 15 ELSE id - 1500 END FROM sent));
                """, batch);
    }
}
