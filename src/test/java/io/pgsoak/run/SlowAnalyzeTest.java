package io.pgsoak.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Diagnosis;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Autovacuum's own ANALYZE has a snapshot, and so keeps every vacuum back while it sleeps off its cost. */
@Tag("long")
class SlowAnalyzeTest {
    private static final String THROTTLED = ", autovacuum_vacuum_cost_limit = 1, autovacuum_vacuum_cost_delay = 100";

    @TempDir
    Path directory;

    @Test
    void ofTwoSlowOnesTheOlderIsNamedAndQuickOnesAreNoFault() throws Exception {
        try (TestServer server =
                new TestServer(null, Map.of("autovacuum_naptime", "1s", "autovacuum_max_workers", "5"))) {
            TestDatabase database = server.loadedDatabase();
            try (LiveSoak soak = new LiveSoak(
                    directory,
                    "target.url=" + database.url(),
                    "sampling.interval=1s",
                    "alerts.window=20s",
                    "alerts.thresholds.deadRows=100")) {
                soak.awaitSeconds(1);
                fill(database, "public.quick", "");
                assertThat(soak.awaitSeconds(30).firing(AlertName.HORIZON_HELD)).isEmpty();
                assertThat(database.number("SELECT pg_stat_get_autoanalyze_count('public.quick'::regclass)"))
                        .isPositive();

                for (String table : new String[] {"public.older", "public.newer"}) {
                    fill(database, table, THROTTLED);
                    Await.until(
                            table + " is being analyzed",
                            () -> database.number("SELECT count(*) FROM pg_stat_progress_analyze WHERE relid = '"
                                            + table + "'::regclass")
                                    > 0);
                }
                Diagnosis diagnosis = soak.awaitFiring(AlertName.HORIZON_HELD).diagnosis();

                assertThat(diagnosis.cause()).isEqualTo(Cause.COST_THROTTLED);
                assertThat(diagnosis.evidence()).contains("It analyzes public.older.");
                assertThat(diagnosis.advice())
                        .contains(
                                "ALTER TABLE public.older SET (autovacuum_vacuum_cost_delay = 2, autovacuum_vacuum_cost_limit");
            }
        }
    }

    private static void fill(TestDatabase database, String table, String options) {
        database.execute(
                "CREATE TABLE " + table + " (i int) WITH (fillfactor = 10, autovacuum_vacuum_insert_threshold = -1"
                        + options + ")",
                "INSERT INTO " + table + " SELECT generate_series(1, 50000)");
    }
}
