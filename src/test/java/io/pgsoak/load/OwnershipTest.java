package io.pgsoak.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.testing.Await;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a user's set-up did not itself create outlives {@code drop}. */
class OwnershipTest {
    private static final String LEFT =
            "SELECT coalesce(string_agg(relname, ' ' ORDER BY relname), '') FROM pg_class WHERE relnamespace = to_regnamespace('pgsoak') AND relkind IN ('r', 'p', 'S')";

    private final TestDatabase database = TestServer.shared().emptyDatabase();

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"", "/* done */ COMMIT; BEGIN;"})
    void whatAnotherSessionCreatesOrTheSetUpOnlyChangesStays(String between) throws Exception {
        database.execute(
                "CREATE SCHEMA pgsoak", "CREATE TABLE pgsoak.old_name (n int)", "CREATE TABLE public.moved (n int)");
        Dataset dataset = dataset("""
                CREATE TABLE first (n int);
                ALTER TABLE old_name RENAME TO renamed;
                ALTER TABLE public.moved SET SCHEMA pgsoak;
                %s
                SELECT pg_advisory_xact_lock(7);
                ALTER TABLE meanwhile ADD COLUMN m int;
                ALTER TABLE first RENAME TO second;
                CREATE TABLE third (n serial); -- the end
                COMMIT;""".formatted(between));
        FutureTask<Dataset.Ready> load = new FutureTask<>(() -> dataset.prepare(1, (stage, done) -> {}));
        try (Handle other = database.jdbi().open()) {
            other.execute("SELECT pg_advisory_lock(7)");
            new Thread(load).start();
            Await.until(
                    "the set-up waits",
                    () -> database.number(
                                    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'")
                            == 1);
            other.execute("CREATE TABLE pgsoak.meanwhile (n int)");
        }
        load.get();

        assertThat(dataset.drop().tables()).containsExactlyInAnyOrder("pgsoak_dataset", "second", "third");

        assertThat(database.text(LEFT)).isEqualTo("meanwhile moved renamed");
    }

    @Test
    void aSetUpThatFailsAfterItsCommitLeavesNothingThatDropMisses() throws Exception {
        Dataset dataset = dataset("BEGIN; CREATE TABLE early (n int); END; DO $$ BEGIN RAISE 'nonsense'; END $$;");
        assertThatThrownBy(() -> dataset.prepare(1, (stage, done) -> {})).hasMessageContaining("nonsense");

        assertThat(dataset.drop().schema()).isTrue();
    }

    @Test
    void aUsersTableIsNotDroppedAsAPartition() throws Exception {
        database.execute("CREATE TABLE public.theirs (n int)");
        Dataset dataset = dataset("""
                CREATE TABLE parent (n serial) PARTITION BY LIST (n);
                CREATE TABLE early PARTITION OF parent FOR VALUES IN (1);
                COMMIT;
                CREATE TABLE late PARTITION OF parent FOR VALUES IN (2);
                ALTER TABLE public.theirs ALTER n SET NOT NULL;
                ALTER TABLE parent ATTACH PARTITION public.theirs FOR VALUES IN (3);""");
        dataset.prepare(1, (stage, done) -> {});
        database.execute(
                "CREATE TABLE pgsoak.added (n int NOT NULL)",
                "ALTER TABLE pgsoak.parent ATTACH PARTITION pgsoak.added FOR VALUES IN (4)",
                "CREATE SEQUENCE pgsoak.numbers OWNED BY pgsoak.parent.n",
                "INSERT INTO pgsoak.parent SELECT generate_series(1, 4)");

        dataset.drop();

        assertThat(database.text(LEFT)).isEqualTo("added numbers");
        assertThat(database.number("SELECT (TABLE public.theirs) + (TABLE pgsoak.added)"))
                .isEqualTo(7);
    }

    private Dataset dataset(String setUp) throws IOException {
        return database.dataset(
                "workload.type=pgbench",
                "workload.setup=" + Files.writeString(directory.resolve("setup.sql"), setUp),
                "workload.script=" + Files.writeString(directory.resolve("script.sql"), "SELECT 1;"));
    }
}
