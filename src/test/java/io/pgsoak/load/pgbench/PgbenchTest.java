package io.pgsoak.load.pgbench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.config.Config;
import io.pgsoak.config.Yaml;
import io.pgsoak.load.Dataset;
import io.pgsoak.load.Workloads;
import io.pgsoak.load.workload.Mix;
import io.pgsoak.load.workload.Terminal;
import io.pgsoak.model.Consistency;
import io.pgsoak.report.Summary;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.RealPgbench;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** Scripts on a real server, beside the real pgbench. */
class PgbenchTest {
    private static final String LOGGING = """
            -- A comment; with a semicolon, and a \\backslash
            \\set n :n + 1
            \\set half :n / 2.0 \\
                + 0.25
            BEGIN;
            SELECT :n::int * 10 AS ten, 'a;b' AS text, :n::int > 2 AS late \\gset p_
            SELECT :n::int AS found WHERE :n::int % 2 = 0 \\aset
            \\if :p_late
              \\if :n = 3
                INSERT INTO log VALUES (:n, 'three' || $x$;'$x$);
              \\elif :n = 4
                INSERT INTO log VALUES (:n, ('{"k": 1}'::jsonb ? 'k')::text /* why not; */);
              \\else
                INSERT INTO log VALUES (:n, E'it\\'s ' || :client_id::int);
              \\endif
            \\else
              \\sleep 10 us
            \\endif
            INSERT INTO log VALUES (:p_ten, :half::float8 || ' ' || :found::int);
            END;
            """;

    private static final String PIPELINE = """
            \\set n :n + 1
            \\startpipeline
            INSERT INTO log VALUES (:n, 'first');
            \\if :n % 2 = 0
            \\set n :n + 10
            INSERT INTO log VALUES (:n, 'even');
            \\endif
            INSERT INTO log SELECT count(DISTINCT xmin::text), 'transactions' FROM log;
            \\endpipeline
            """;

    /**
     * The examples of pgbench's manual. Each logs its variables. Where a random number would keep the two from being
     * compared, its range is logged, and a counter takes its place.
     */
    private static final List<String> MANUAL = List.of("""
            \\set aid :n
            \\set delta :n * 7
            UPDATE pgbench_accounts
              SET abalance = abalance + :delta
              WHERE aid = :aid
              RETURNING abalance \\gset
            INSERT INTO log VALUES (:aid, :abalance);
            """, """
            \\set x :n % 3
            \\set y 100
            \\set ntellers 10 * :scale
            \\set aid (1021 * random(1, 100000 * :scale)) % \\
                       (100000 * :scale) + 1
            \\set divx CASE WHEN :x <> 0 THEN :y/:x ELSE NULL END
            \\set known CASE WHEN :divx IS NULL THEN -1 ELSE :divx END
            \\sleep 1 ms
            INSERT INTO log VALUES (:known, :ntellers::int || ' ' || (:aid::int BETWEEN 1 AND 100000));
            """, """
            \\set size 1000000
            \\set r random_zipfian(1, :size, 1.07)
            \\set drawn 1 + permute(:r, :size)
            \\set r :n
            \\set k 1 + permute(:r, :size)
            \\set k1 1 + permute(:r, :size, :default_seed + 123)
            \\set k2 1 + permute(:r, :size, :default_seed + 321)
            INSERT INTO log VALUES (:k, :k1::int || ' ' || :k2::int || ' ' || (:drawn::int BETWEEN 1 AND 1000000));
            """, """
            \\set size 1000000
            \\set r random_zipfian(1, 100 * :size, 1.07)
            \\set drawn 1 + abs(hash(:r)) % :size
            \\set k 1 + abs(hash(:n)) % :size
            INSERT INTO log VALUES (:k, :drawn::int BETWEEN 1 AND 1000000);
            """, """
            \\set aid :n
            \\set bid random(1, 1 * :scale)
            \\set tid :n % 10 + 1
            \\set delta hash(:n) % 5000
            BEGIN;
            UPDATE pgbench_accounts SET abalance = abalance + :delta WHERE aid = :aid;
            SELECT abalance FROM pgbench_accounts WHERE aid = :aid;
            UPDATE pgbench_tellers SET tbalance = tbalance + :delta WHERE tid = :tid;
            UPDATE pgbench_branches SET bbalance = bbalance + :delta WHERE bid = :bid;
            INSERT INTO pgbench_history (tid, bid, aid, delta, mtime) VALUES (:tid, :bid, :aid, :delta, CURRENT_TIMESTAMP);
            END;
            INSERT INTO log SELECT bbalance, concat_ws(' ', tid, aid, delta, tbalance, abalance)
            FROM pgbench_history JOIN pgbench_branches USING (bid) JOIN pgbench_tellers USING (tid) JOIN pgbench_accounts USING (aid);
            """);

    /** Only the simple protocol takes several statements in one command. */
    private static final String MANUAL_COMPOUND = """
            -- compound of two queries
            SELECT 1 \\;
            SELECT 2 AS two, 3 AS three \\gset p_
            SELECT 4 AS four \\; SELECT 5 AS five \\aset
            INSERT INTO log VALUES (:n, ':p_two :p_three :four :five');
            """;

    @TempDir
    Path directory;

    private final TestDatabase database = TestServer.shared().emptyDatabase();

    private String file(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text).toString();
    }

    private static String[] pgbench(String... assignments) {
        return Stream.concat(Stream.of("workload.type=pgbench", "workload.scale=1"), Stream.of(assignments))
                .toArray(String[]::new);
    }

    /** Runs one client, and returns the type of each transaction, or its error. */
    private List<String> run(int transactions, String... assignments) throws SQLException {
        Mix mix = Workloads.withData(Configs.of(pgbench(assignments))).mix(1, 1);
        Terminal terminal = mix.terminal(0, new SplittableRandom(1));
        List<String> outcomes = new ArrayList<>();
        try (Connection connection = database.database().connect("test")) {
            terminal.attach(connection);
            while (outcomes.size() < transactions) {
                String type = mix.types().get(terminal.next());
                try {
                    terminal.execute();
                    outcomes.add(type);
                } catch (SQLException e) {
                    outcomes.add(e.getSQLState() + " " + e.getMessage());
                }
            }
        }
        return outcomes;
    }

    private String takeLog() {
        return database.text(
                "WITH gone AS (DELETE FROM log RETURNING *) SELECT string_agg(n || ' ' || what, ', ' ORDER BY n, what) FROM gone");
    }

    @ParameterizedTest
    @ValueSource(strings = {"simple", "extended", "prepared"})
    void aScriptLeavesWhatItLeavesUnderPgbench(String protocol) throws Exception {
        database.execute("CREATE TABLE log (n bigint, what text)");
        String together =
                "\\set n :n + 1\nSELECT 1 AS a \\; SELECT 2 AS b \\aset\nINSERT INTO log VALUES (:a + :b, ':n :none');";
        for (String script : List.of(LOGGING, protocol.equals("simple") ? together : PIPELINE)) {
            String output =
                    new RealPgbench(database, directory).run(script, "-t5", "-M" + protocol, "-Dn=0", "-Dfound=-1");
            assertThat(output).contains("processed: 5/5");
            String theirs = takeLog();
            assertThat(run(
                            5,
                            "workload.script=" + file("mine.sql", script),
                            "workload.protocol=" + protocol,
                            "workload.variables.n=0",
                            "workload.variables.found=-1"))
                    .containsOnly("mine");
            assertThat(takeLog()).isEqualTo(theirs);
        }
    }

    @Test
    void withNoProtocolAScriptDoesWhatItDoesUnderPlainPgbench() throws Exception {
        database.execute("CREATE TABLE log (n bigint, what text)");
        String script = """
                \\set id 7
                SELECT 'ann' AS who, 'log' AS name \\gset
                INSERT INTO log VALUES (:id, ':who at 12:30 :none');
                INSERT INTO :name VALUES (:id / 2, pg_typeof(:id));
                """;
        assertThat(new RealPgbench(database, directory).run(script, "-t1")).contains("processed: 1/1");
        assertThat(takeLog()).isEqualTo("3 integer, 7 ann at 12:30 :none");

        assertThat(run(1, "workload.script=[select-only@0, " + file("mine.sql", script) + "]"))
                .containsOnly("mine");
        assertThat(takeLog()).isEqualTo("3 integer, 7 ann at 12:30 :none");
    }

    @ParameterizedTest
    @ValueSource(strings = {"extended", "prepared"})
    void noProtocolStoresTheNameOfAQuotedVariable(String protocol) throws Exception {
        database.execute("CREATE TABLE log (n bigint, what text)");
        String insert = "INSERT INTO log VALUES (:id, ':id');\n";
        String script = "\\set id 7\n" + insert + "\\startpipeline\n" + insert + "\\endpipeline";

        assertThat(run(1, "workload.script=" + file("mine.sql", script), "workload.protocol=" + protocol))
                .containsExactly("22000 mine.sql:4: a pipeline cannot have a variable within quotes");
        assertThat(takeLog()).isEqualTo("7 7");
    }

    @Test
    void theBuiltInScriptsArePreparedAndAStoredRunKeepsItsProtocol() throws IOException {
        assertThat(Workloads.withData(Configs.of(pgbench("workload.script=[tpcb-like@2, select-only]")))
                        .describe())
                .endsWith("prepared protocol");
        String script = "workload.script=" + file("mine.sql", "SELECT 1;");
        Config now = Configs.of(pgbench(script));
        JsonNode stored =
                Configs.of(pgbench(script, "workload.protocol=prepared")).masked();

        assertThat(now.masked().at("/workload/protocol").asText()).isEqualTo("simple");
        assertThat(now.asksFor(stored)).isTrue();
        assertThat(Workloads.withData(now.resuming(stored)).describe()).endsWith("prepared protocol");
    }

    @Test
    void variablesFromTheServerAndFromYamlAreWhatTheyAreUnderPgbench() throws Exception {
        database.execute("CREATE TABLE log (n bigint, what text)");
        String script = """
                SELECT 2::float8 AS whole, 1e-7::numeric AS tiny, 'ab'::bytea AS bytes, ARRAY[1, 2] AS list,
                  '(1,2)'::point AS place \\gset
                \\set cut 7 / :whole
                \\set kept 7 / :two
                INSERT INTO log VALUES (1, concat_ws(' ', :cut::text, :kept::text, :tiny::text, :bytes::text, :list::text, :place::text));
                """;
        assertThat(new RealPgbench(database, directory).run(script, "-t3", "-Mprepared", "-Dtwo=2.0"))
                .contains("processed: 3/3");
        String theirs = takeLog();
        assertThat(run(
                        3,
                        "workload.script=" + file("mine.sql", script),
                        "workload.protocol=prepared",
                        "workload.variables={two: 2.0}"))
                .containsOnly("mine");
        assertThat(takeLog()).isEqualTo(theirs);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CREATE TABLE copy AS SELECT * FROM pgbench_accounts            | 4
            CREATE TABLE pgbench_log (a int)                               | 4
            CREATE TABLE pgbench_accounts(aid int)                         | 0
            create unlogged table if not exists a."pgbench_tellers" (a int) | 0
            """)
    void theFourTablesAreLeftOutOnlyIfTheSetUpCreatesOne(String setUp, int tables) throws IOException {
        assertThat(Workloads.withData(Configs.of(pgbench("workload.setup=" + file("setup.sql", setUp))))
                        .schema()
                        .tables())
                .hasSize(tables);
    }

    @ParameterizedTest
    @ValueSource(strings = {"simple", "extended", "prepared"})
    void theManualsScriptsLeaveWhatTheyLeaveUnderPgbench(String protocol) throws Exception {
        assumeTrue(database.number("SHOW server_version_num") >= 150_000, "Before 15, permute is another or none.");
        String fresh = """
                DROP TABLE IF EXISTS log, pgbench_accounts, pgbench_tellers, pgbench_branches, pgbench_history;
                CREATE TABLE log (n bigint, what text);
                CREATE TABLE pgbench_accounts AS SELECT aid, aid * 100 AS abalance FROM generate_series(1, 10) aid;
                CREATE TABLE pgbench_tellers AS SELECT tid, 0 AS tbalance FROM generate_series(1, 10) tid;
                CREATE TABLE pgbench_branches AS SELECT 1 AS bid, 0 AS bbalance;
                CREATE TABLE pgbench_history (tid int, bid int, aid int, delta int, mtime timestamp)
                """;
        for (String example : Stream.concat(
                        MANUAL.stream(), Stream.of(MANUAL_COMPOUND).filter(unused -> protocol.equals("simple")))
                .toList()) {
            String script = "\\set n :n + 1\n" + example;
            database.execute(fresh);
            assertThat(new RealPgbench(database, directory)
                            .run(script, "-t6", "-M" + protocol, "-Dn=0", "-Ddefault_seed=42"))
                    .contains("processed: 6/6");
            String theirs = takeLog();
            database.execute(fresh);
            assertThat(run(
                            6,
                            "workload.script=" + file("mine.sql", script),
                            "workload.protocol=" + protocol,
                            "workload.variables.n=0",
                            "workload.variables.default_seed=42"))
                    .containsOnly("mine");
            assertThat(takeLog()).as(example).isNotEmpty().isEqualTo(theirs);
        }
    }

    @ParameterizedTest
    @CsvSource({"simple, VALUES (7, 0", "extended, VALUES ($1, 0", "prepared, VALUES ($1, 1"})
    void theProtocolIsTheOneThatWasAskedFor(String protocol, String seen, int named) throws Exception {
        database.execute("CREATE TABLE log (n bigint, what text, named bigint)");
        String script =
                "\\set n 7\nINSERT INTO log VALUES (:n, current_query(), (SELECT count(*) FROM pg_prepared_statements WHERE statement LIKE 'INSERT%'));";
        run(3, "workload.script=" + file("mine.sql", script), "workload.protocol=" + protocol);
        assertThat(database.text("SELECT DISTINCT what FROM log")).contains(seen);
        assertThat(database.number("SELECT max(named) FROM log")).isEqualTo(named);
    }

    @Test
    void aStatementIsPreparedOnceThoughTheScriptCreatesTables() throws Exception {
        database.execute("CREATE TABLE log (prepared timestamptz)");
        String script = """
                CREATE TEMPORARY TABLE scratch (n int);
                INSERT INTO log SELECT prepare_time FROM pg_prepared_statements WHERE statement LIKE 'INSERT%';
                DROP TABLE scratch;
                """;
        run(3, "workload.script=" + file("mine.sql", script), "workload.protocol=prepared");
        assertThat(database.text("SELECT count(*) || ' ' || count(DISTINCT prepared) FROM log"))
                .isEqualTo("3 1");
    }

    @Test
    void aStatementWhoseColumnsHaveChangedIsPreparedAgain() throws Exception {
        database.execute("CREATE TABLE log (n bigint, what text)", "CREATE TABLE wide AS SELECT 1 AS n");
        String script = """
                SELECT * FROM wide \\gset
                INSERT INTO log VALUES (:n, '');
                DO $$ BEGIN EXECUTE format('ALTER TABLE wide ADD %I int', 'c' || txid_current()); END $$;
                """;
        assertThat(run(3, "workload.script=" + file("mine.sql", script), "workload.protocol=prepared"))
                .containsOnly("mine");
        assertThat(takeLog()).isEqualTo("1 , 1 , 1 ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            simple   | BEGIN \\; INSERT INTO log VALUES (1) \\; COMMIT \\; EXECUTE missing;
            prepared | DO $$ BEGIN INSERT INTO log VALUES (1); COMMIT; EXECUTE 'EXECUTE missing'; END $$;
            """)
    void whatFailsAfterItsCommitIsNotSentAgain(String protocol, String script) throws Exception {
        database.execute("CREATE TABLE log (n bigint)");
        assertThat(run(3, "workload.script=" + file("mine.sql", script), "workload.protocol=" + protocol))
                .allMatch(outcome -> outcome.startsWith("26000"));
        assertThat(database.number("SELECT count(*) FROM log")).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({"simple, DISCARD ALL", "prepared, discard all", "extended, RESET ALL", "simple, RESET search_path"})
    void theSchemaStaysFirstOnTheSearchPathAfterAReset(String protocol, String reset) throws Exception {
        database.execute(
                "CREATE SCHEMA pgsoak", "CREATE TABLE pgsoak.log (n bigint)", "CREATE TABLE public.log (n bigint)");
        String script = file("mine.sql", "INSERT INTO log VALUES (1);\n" + reset + ";\n");
        assertThat(run(3, "workload.script=" + script, "workload.protocol=" + protocol))
                .containsOnly("mine");
        assertThat(database.number("SELECT count(*) FROM pgsoak.log")).isEqualTo(3);
    }

    @Test
    void aScriptThatListensKeepsNoNotifications() throws Exception {
        String script = file("mine.sql", "LISTEN jobs;\nNOTIFY jobs;\n");
        Terminal terminal = Workloads.withData(Configs.of(pgbench("workload.script=" + script)))
                .mix(1, 1)
                .terminal(0, new SplittableRandom(1));
        try (Connection connection = database.database().connect("test")) {
            terminal.attach(connection);
            terminal.next();
            terminal.execute();
            assertThat(connection.unwrap(PGConnection.class).getNotifications()).isEmpty();
        }
    }

    @Test
    void aFailureNamesItsLineIsRolledBackAndLeavesTheClientFit() throws Exception {
        database.execute("CREATE TABLE log (n bigint, what text)", "CREATE SEQUENCE turn");
        String script = file("mine.sql", """
                BEGIN;
                INSERT INTO log VALUES (nextval('turn'), '') RETURNING n \\gset
                SELECT 1 / (:n::int - 1);
                \\set x 1 / (:n - 2)
                SELECT 1 AS one WHERE :n::int != 3 \\gset
                \\if :n != 4
                COMMIT;
                \\endif
                """);
        assertThat(run(5, "workload.script=" + script))
                .containsExactly(
                        "22012 mine.sql:3: division by zero",
                        "22000 mine.sql:4: division by zero",
                        "22000 mine.sql:5: \\gset needs one row, and got 0",
                        "22000 mine.sql:7: the script ends within a transaction",
                        "mine");
        assertThat(takeLog()).isEqualTo("5 ");
    }

    @Test
    void theBuiltInScriptsKeepTheirConditionsOnTablesLikePgbenchs() throws Exception {
        Dataset dataset = database.dataset(pgbench());
        dataset.prepare(1, (stage, done) -> {});
        List<String> types = run(600, "workload.script=[tpcb-like@3, simple-update, select-only@2]");
        assertThat(Collections.frequency(types, "tpcb-like")).isBetween(260, 340);
        assertThat(database.number("SELECT count(*) FROM pgsoak.pgbench_history"))
                .isEqualTo(600 - Collections.frequency(types, "select-only"));
        assertThat(
                        database.text(
                                "SELECT concat_ws(' ', count(*), min(aid), max(aid), max(bid), max(octet_length(filler))) FROM pgsoak.pgbench_accounts"))
                .isEqualTo("100000 1 100000 1 84");
        assertThat(dataset.verify().checks()).hasSize(2).noneMatch(Consistency.Check::failed);
        database.execute("DELETE FROM pgsoak.pgbench_history WHERE delta > 0");
        assertThat(dataset.verify().checks()).anyMatch(Consistency.Check::failed);
    }

    @Test
    void whatASetUpMakesIsDroppedAndAFailedOneLeavesNothing() throws Exception {
        String script = "workload.script=" + file("mine.sql", "SELECT * FROM \"it's\";");
        String good = """
                CREATE TYPE mood AS ENUM ('sad');
                CREATE TABLE "it's" (id serial PRIMARY KEY, m mood) PARTITION BY HASH (id);
                CREATE TABLE half PARTITION OF "it's" FOR VALUES WITH (MODULUS 1, REMAINDER 0);
                CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN NEW; END $$;
                CREATE TRIGGER touch AFTER INSERT ON "it's" FOR EACH ROW EXECUTE FUNCTION touch();
                CREATE FUNCTION everything() RETURNS SETOF "it's" LANGUAGE sql AS 'SELECT * FROM "it''s"';
                CREATE VIEW seen AS SELECT * FROM everything();
                INSERT INTO "it's" (m) SELECT 'sad' FROM generate_series(1, 3 * :scale);
                """;
        assertThatThrownBy(() -> database.dataset(
                                pgbench(script, "workload.setup=" + file("bad.sql", good + "SELECT nonsense;")))
                        .prepare(1, (stage, done) -> {}))
                .hasMessageContaining("set-up of the data failed")
                .hasMessageContaining("nonsense");
        Dataset dataset = database.dataset(pgbench(script, "workload.setup=" + file("good.sql", good)));
        assertThat(dataset.prepare(1, (stage, done) -> {}).loadedNow()).isTrue();
        assertThat(dataset.prepare(1, (stage, done) -> {}).loadedNow()).isFalse();
        assertThat(database.number("SELECT count(*) FROM pgsoak.seen")).isEqualTo(3);
        assertThat(dataset.drop().schema()).isTrue();
    }

    @Test
    void whatWouldAlwaysFailIsRefusedBeforehand() throws Exception {
        Map.of(
                        "\n\\set a :b",
                        "line 2: the variable 'b' is not defined",
                        PIPELINE,
                        "line 2: the simple protocol has no pipelines",
                        "SET DateStyle = 'ISO, DMY';\nSET datestyle TO German;",
                        "line 2: the JDBC driver closes a connection",
                        "SET NAMES 'UTF8';\n\nset client_encoding = 'LATIN1';",
                        "line 3: the JDBC driver closes a connection",
                        "SELECT\0",
                        "is not text",
                        " ".repeat(2 << 20),
                        "is larger than 1 MB")
                .forEach((script, cause) -> assertThatThrownBy(
                                () -> run(1, "workload.protocol=simple", "workload.script=" + file("mine.sql", script)))
                        .hasMessageContaining(cause));
        assertThatThrownBy(() -> run(1, "workload.script=tpcb")).hasMessageContaining("Cannot read 'tpcb'");
    }

    @Test
    void theJobQueueSoaks() throws Exception {
        JsonNode example = Yaml.parse("config.yml", Files.readAllBytes(Path.of("examples/job-queue/config.yml")));
        Stream<String> keys = example.get("workload").properties().stream()
                .map(key -> "workload." + key.getKey() + "="
                        + (key.getValue().isTextual() ? key.getValue().asText() : key.getValue()));
        try (LiveSoak soak = new LiveSoak(
                directory,
                Stream.concat(
                                keys,
                                Stream.of("target.url=" + database.url(), "workload.rate=100", "workload.duration=3s"))
                        .toArray(String[]::new))) {
            Summary summary = soak.awaitEnd();
            assertThat(summary.errors()).isZero();
            assertThat(summary.transactionTypes())
                    .extracting(Summary.TransactionType::type)
                    .containsExactlyInAnyOrder("enqueue", "work");
            assertThat(summary.relations())
                    .extracting(Summary.Relation::name)
                    .contains("pgsoak.jobs", "pgsoak.jobs_waiting");
            assertThat(database.number("SELECT count(*) FROM pgsoak.jobs"))
                    .isLessThan(database.number("SELECT last_value FROM pgsoak.jobs_id_seq"));
        }
    }
}
