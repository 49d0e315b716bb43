package io.pgsoak.load.psql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.load.Dataset;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Texts;
import io.pgsoak.os.Program;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Set-ups as people have them for psql. */
class SetUpFilesTest {
    private static final String OBJECTS = """
            SELECT concat((SELECT string_agg(relname, ' ' ORDER BY relname) FROM pg_class WHERE oid >= 16384), '|',
                (SELECT string_agg(nspname, ' ') FROM pg_namespace WHERE oid >= 16384 AND nspname !~ '^pg_'), '|',
                (SELECT count(*) FROM pg_proc WHERE oid >= 16384), '|', (SELECT count(*) FROM pg_type WHERE oid >= 16384))""";

    private final TestDatabase database = TestServer.shared().emptyDatabase();

    @TempDir
    Path directory;

    @ParameterizedTest
    @MethodSource("io.pgsoak.testing.TestServer#versions")
    void aDumpOfSeveralSchemasLoadsWithoutItsRolesAndIsDroppedWhole(String version) throws Exception {
        Path dump = directory.resolve("dump.sql");
        String digest = "SELECT md5(string_agg(n::text, '' ORDER BY id)) FROM \"a b\".notes n";
        String expected;
        try (TestServer other = new TestServer(TestServer.binDirOf(version), Map.of())) {
            TestDatabase source = other.emptyDatabase();
            source.execute(
                    "CREATE ROLE nobody_here",
                    "CREATE SCHEMA \"a b\" AUTHORIZATION nobody_here",
                    "CREATE EXTENSION citext",
                    "CREATE TYPE mood AS ENUM ('ok')",
                    "CREATE TABLE empty (n int)",
                    "CREATE TABLE \"a b\".notes (id serial PRIMARY KEY, body citext, m mood)",
                    "INSERT INTO \"a b\".notes (body) SELECT repeat(E':scale;\\\\.\\n\\r\\t''😀\\uFFFD', g % 50) FROM generate_series(1, 3000) g",
                    "CREATE FUNCTION f() RETURNS text LANGUAGE sql AS $$ SELECT ':scale;' $$",
                    "CREATE VIEW v AS SELECT f()",
                    "ALTER TABLE \"a b\".notes OWNER TO nobody_here",
                    "GRANT SELECT ON v TO nobody_here",
                    "COMMENT ON TABLE empty IS 'theirs'");
            expected = source.text(digest);
            assertThat(Program.run(
                                    List.of(other.program("pg_dump").toString(), "--clean", "-f", dump.toString()),
                                    source.database().clientEnvironment(),
                                    Duration.ofMinutes(1))
                            .output())
                    .isEmpty();
        }
        String before = database.text(OBJECTS);
        Dataset dataset =
                dataset("[" + dump + ", " + file("after.sql", "CREATE TABLE mine AS SELECT :scale AS n;") + "]");
        List<Double> shown = new CopyOnWriteArrayList<>();
        dataset.prepare(1, (stage, done) -> shown.add(done));
        assertThat(database.text(digest)).isEqualTo(expected);
        assertThat(database.text("SELECT (TABLE v) || (TABLE pgsoak.mine)")).isEqualTo(":scale;10");
        assertThat(shown).anyMatch(done -> done > 0.2 && done < 0.8);
        assertThat(dataset.isConfined()).isFalse();
        assertThat(dataset.drop().tables()).contains("a b.notes", "public.empty", "mine");
        assertThat(database.text(OBJECTS)).isEqualTo(before);
    }

    @Test
    void psqlsCommandsAndStatementsThatNeedNoTransactionWork() throws Exception {
        file("rows.csv", "n\r\n5\r\n6");
        file("more.sql", "INSERT INTO :\"name\" VALUES (:count);");
        dataset(file("setup.sql", """
                \uFEFF\\set ON_ERROR_STOP on
                \\timing on
                \\set name 'my t'
                \\set count 1 0 0
                BEGIN;
                CREATE TABLE :"name" (n int);
                CREATE TYPE mood AS ENUM ('a');
                COMMIT;
                ALTER TYPE mood ADD VALUE 'b';
                SELECT 'b'::mood;
                BEGIN; INSERT INTO "my t" VALUES (-1); ROLLBACK;
                \\ir more.sql
                \\copy "my t" from '%s' csv header
                COPY "my t" FROM stdin;
                7
                \\.
                SELECT count(*) = 4 AS whole FROM "my t" \\gset
                \\if :whole
                SELECT format('INSERT INTO %%I VALUES (%%s)', :'name', g) FROM generate_series(1, 2) g \\gexec
                \\else
                SELECT 1 / 0;
                \\endif
                CREATE INDEX CONCURRENTLY ON "my t" (n);
                DO $$ BEGIN INSERT INTO "my t" VALUES (:scale); COMMIT; END $$;
                \\set ON_ERROR_STOP off
                SELECT nonsense;
                VACUUM ANALYZE "my t"
                """.formatted(directory.resolve("rows.csv")).replace("\n", "\r\n"))
                        .toString())
                .prepare(1, (stage, done) -> {});
        assertThat(database.text("SELECT string_agg(n::text, ' ' ORDER BY n) FROM pgsoak.\"my t\""))
                .isEqualTo("1 2 5 6 7 10 100");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '"', textBlock = """
            \\! touch x                        ~ no shell command
            \\set a `id`                       ~ no shell command
            COPY t FROM PROGRAM 'id';         ~ no shell command
            \\copy t from program 'id'         ~ no shell command
            SELECT 1 \\g | cat                 ~ no shell command
            \\connect other                    ~ without --create
            /* why */ ALTER SYSTEM SET a = 1; ~ cannot have 'ALTER SYSTEM'
            \\i missing.sql                    ~ cannot read 'missing.sql'
            \\ir setup.sql                     ~ more than 32 deep
            \\watch                            ~ cannot have '\\watch'
            SELECT 'open;                     ~ is not closed
            COPY t FROM stdin;                ~ ends within the rows
            """)
    void whatCannotBeDoneIsRefusedWithItsLineBeforeAnyDatabaseIsTouched(String line, String cause) throws IOException {
        Path file = file("setup.sql", "CREATE TABLE t (\nn int);\n" + line + "\n");
        assertThatThrownBy(() -> dataset(file.toString()))
                .hasMessageContaining("setup.sql, line 3: ")
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '"', textBlock = """
            DROP TABLE IF EXISTS public.theirs;                                          ~ 2: this would drop, empty or replace the table public.theirs
            DO $$ BEGIN TRUNCATE public.theirs; END $$;                                  ~ 2: this would drop, empty or replace the table public.theirs
            ALTER TABLE public.theirs DROP n;                                            ~ 2: this would drop, empty or replace the table public.theirs
            DROP INDEX CONCURRENTLY public.theirs_pkey_too;                              ~ 2: this would drop, empty or replace the index
            CREATE OR REPLACE FUNCTION public.f() RETURNS int LANGUAGE sql AS 'SELECT 2'; ~ 2: this would drop, empty or replace the function public.f()
            \\set ON_ERROR_STOP off¶CREATE TABLE public.theirs (n int);                   ~ 3: relation
            SELECT 1,¶  2,¶  nonsense;                                                   ~ 4: column
            COPY t FROM stdin;¶1¶x¶\\.                                                    ~ 4: invalid input
            """)
    void aSetUpThatFailsOrWouldReplaceSomethingChangesNothing(String lines, String cause) throws IOException {
        database.execute(
                "CREATE TABLE theirs AS SELECT 1 AS n",
                "CREATE INDEX theirs_pkey_too ON theirs (n)",
                "CREATE FUNCTION f() RETURNS int LANGUAGE sql AS 'SELECT 1'");
        String before = database.text(OBJECTS);
        Dataset dataset = dataset(file(
                        "setup.sql",
                        "CREATE TABLE t (n int); CREATE SCHEMA other; COMMIT;\n" + lines.replace('¶', '\n') + "\n")
                .toString());
        assertThatThrownBy(() -> dataset.prepare(1, (stage, done) -> {}))
                .hasMessageContaining("setup.sql, line " + cause)
                .isInstanceOfSatisfying(
                        SoakException.class, error -> assertThat(error.kind()).isEqualTo(SoakException.Kind.BAD_INPUT));
        assertThat(database.text(OBJECTS)).isEqualTo(before);
        assertThat(database.number("SELECT n + f() FROM theirs")).isEqualTo(2);
    }

    @Test
    void aValueKeepsItsCarriageReturnAndChecksThatWerePutOffDoNotBlockAnIndex() throws Exception {
        dataset(file("setup.sql", """
                CREATE TABLE t (a text PRIMARY KEY, b text REFERENCES t DEFERRABLE INITIALLY DEFERRED);
                INSERT INTO t VALUES ('x', 'y\r\n');
                INSERT INTO t VALUES ('y\r\n', 'x');
                CREATE INDEX ON t (b);
                """).toString()).prepare(1, (stage, done) -> {});
        assertThat(database.text("SELECT max(a) FROM pgsoak.t")).isEqualTo("y\r\n");
    }

    @Test
    @Tag("long")
    void moreTablesThanATransactionCanLockAreLoadedAndDropped() throws Exception {
        String before = database.text(OBJECTS);
        Dataset dataset = dataset(file(
                        "setup.sql",
                        IntStream.range(0, 3000)
                                .mapToObj(n -> "CREATE TABLE t%d (id serial PRIMARY KEY, note text, other int%s);\n"
                                        .formatted(n, n == 0 ? "" : " REFERENCES t" + (n - 1)))
                                .collect(Collectors.joining("", "", "ANALYZE;")))
                .toString());
        dataset.prepare(1, (stage, done) -> {});
        assertThat(dataset.drop().tables()).hasSize(3001);
        assertThat(database.text(OBJECTS)).isEqualTo(before);
    }

    @Test
    void aFileHasTheDigestThatLoadedDataWasLabelledWith() throws IOException {
        assertThat(dataset(file("setup.sql", "SELECT 'ä';\r\n").toString())
                        .schema()
                        .size())
                .endsWith(Texts.sha256("SELECT 'ä';\n{}").substring(0, 8));
    }

    private Path file(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text);
    }

    private Dataset dataset(String setUp) throws IOException {
        return database.dataset(
                "workload.type=pgbench",
                "workload.setup=" + setUp,
                "workload.script=" + file("script.sql", "SELECT 1;"));
    }
}
