package io.pgsoak.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.history.RunHistory;
import io.pgsoak.model.FactChange;
import io.pgsoak.model.Run;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class StoredFactsTest {
    @Test
    void aFactIsStoredWhenItChangesAndNotAgainOnResume(@TempDir Path directory) throws Exception {
        try (TestServer server = new TestServer(TestServer.binDirOf("usual"), Map.of())) {
            TestDatabase database = server.database("postgres");
            database.execute("CREATE TABLE t WITH (autovacuum_enabled = off) AS SELECT 1 AS i");
            String[] keys = {"target.url=" + database.url(), "workload.type=none", "sampling.interval=1s"};

            try (Handle holder = database.jdbi().open();
                    LiveSoak soak = new LiveSoak(directory, keys).awaitSeconds(2)) {
                holder.execute("SET application_name = forgotten");
                holder.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
                database.execute(
                        "ALTER SYSTEM SET autovacuum_naptime = 7",
                        "ALTER SYSTEM SET archive_command = 'PGPASSWORD=hunter2 true'",
                        "SELECT pg_reload_conf()",
                        "ALTER TABLE t RESET (autovacuum_enabled)");
                Await.until("the holder is stored", () -> !values(soak, "").isEmpty());
                holder.execute("ROLLBACK");
            }
            try (LiveSoak soak = new LiveSoak(directory, keys).awaitSeconds(3)) {
                soak.end();

                assertThat(values(soak, "autovacuum_naptime")).containsExactly("1s", "7s");
                assertThat(values(soak, "shared_buffers")).hasSize(1);
                assertThat(values(soak, "public.t")).containsExactly("autovacuum_enabled=off", null);
                assertThat(values(soak, "")).hasSize(2).endsWith((String) null);
                assertThat(values(soak, "").get(0)).contains("forgotten");
                assertThat(soak.read(RunHistory::factChanges).toString()).doesNotContain("hunter2");
                assertThat(soak.read(RunHistory::run).ending().reason()).isEqualTo(Run.EndReason.STOP_COMMAND);
            }
        }
    }

    /** Those of a setting or a table; for no subject, those of the horizon's holders. */
    private static List<String> values(LiveSoak soak, String subject) {
        return soak.read(RunHistory::factChanges).stream()
                .filter(change -> change.kind() == FactChange.Kind.XMIN_HOLDER
                        ? subject.isEmpty()
                        : change.subject().equals(subject))
                .map(FactChange::value)
                .toList();
    }
}
