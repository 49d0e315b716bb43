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
                "CREATE SCHEMA pgsoak",
                "CREATE TABLE pgsoak.old_name (n int)",
                "CREATE TABLE public.moved (n int)",
                "CREATE FUNCTION pgsoak.replaced() RETURNS int LANGUAGE sql AS 'SELECT 1'");
        Dataset dataset = dataset("""
                CREATE TABLE first (n int);
                ALTER TABLE old_name RENAME TO renamed;
                ALTER TABLE public.moved SET SCHEMA pgsoak;
                CREATE OR REPLACE FUNCTION replaced() RETURNS int LANGUAGE sql AS 'SELECT 2';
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
        assertThat(database.number("SELECT pgsoak.replaced()")).isEqualTo(2);
    }

    @Test
    void aSetUpThatFailsAfterItsCommitLeavesNothingThatDropMisses() throws Exception {
        Dataset dataset = dataset("BEGIN; CREATE TABLE early (n int); END; SELECT nonsense;");
        assertThatThrownBy(() -> dataset.prepare(1, (stage, done) -> {})).hasMessageContaining("nonsense");

        assertThat(dataset.drop().schema()).isTrue();
    }

    @Test
    void aUsersTableIsNotDroppedAsAPartition() throws Exception {
        database.execute("CREATE TABLE public.theirs (n int)");
        String parent = "CREATE TABLE parent (n int) PARTITION BY LIST (n);";
        String attach = "ALTER TABLE pgsoak.parent ATTACH PARTITION public.theirs DEFAULT;";

        assertThatThrownBy(() -> dataset(parent + attach).prepare(1, (stage, done) -> {}))
                .hasMessageContaining("public.theirs, which it did not create");
        Dataset dataset = dataset(parent);
        dataset.prepare(1, (stage, done) -> {});
        database.execute(attach);
        assertThatThrownBy(dataset::drop).hasMessageContaining("public.theirs is a partition");

        assertThat(database.number("SELECT count(*) FROM public.theirs")).isZero();
    }

    private Dataset dataset(String setUp) throws IOException {
        return database.dataset(
                "workload.type=pgbench",
                "workload.setup=" + Files.writeString(directory.resolve("setup.sql"), setUp),
                "workload.script=" + Files.writeString(directory.resolve("script.sql"), "SELECT 1;"));
    }
}
