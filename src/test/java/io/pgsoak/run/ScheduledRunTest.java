package io.pgsoak.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.config.Config;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.postgres.Database;
import io.pgsoak.report.Summary;
import io.pgsoak.run.schedule.ActionScheduler;
import io.pgsoak.run.schedule.UndoLog;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScheduledRunTest {
    @TempDir
    Path directory;

    @Test
    void ratesAndActionsComeInTheirTimeAndAreUndone() throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        database.execute("ALTER TABLE pgsoak.stock SET (autovacuum_vacuum_scale_factor = 0.01)");
        Path seen = directory.resolve("seen");
        String options =
                "SELECT count(*) FROM pg_class WHERE relname = 'stock' AND reloptions = '{autovacuum_vacuum_scale_factor=%s}'";
        String snapshots =
                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND state = 'idle in transaction' AND backend_xmin IS NOT NULL";
        try (LiveSoak soak = new LiveSoak(directory, "target.url=" + database.url(), """
                schedule=[
                  {ramp: [10, 50], for: 2s},
                  {sql: "CREATE TABLE marks AS SELECT ';?' AS n; VACUUM marks", undo: DROP TABLE marks, for: 1h},
                  {drill: held-snapshot, at: 1s, for: 1h},
                  {drill: high-threshold, table: stock, for: 1h},
                  {command: 'echo "$PGDATABASE" > %s; exit 3', name: Probe},
                  {sql: "SELECT 'hunter2'::int", name: Cast},
                  {sql: SELECT pg_sleep(3600), for: 1s},
                  {command: sleep 3600, for: 1s}]
                """.formatted(seen))) {
            soak.awaitSeconds(2);
            Await.until(
                    "all are in force",
                    () -> database.number(snapshots) == 1
                            && database.number(options.formatted(50)) == 1
                            && database.number("SELECT count(*) FROM pg_tables WHERE tablename = 'marks'") == 1);
            Await.until(
                    "those with a limit are cut short",
                    () -> told(soak)
                                    .filter(text -> text.endsWith("was cut short."))
                                    .count()
                            == 2);
            assertThat(soak.events(Event.Kind.SCHEDULED))
                    .filteredOn(event -> event.figures().containsKey(Event.FAILED))
                    .extracting(Event::text)
                    .satisfiesExactlyInAnyOrder(
                            text -> assertThat(text).startsWith("Probe has failed: It exited with status 3"),
                            text -> assertThat(text)
                                    .contains("Cast has failed", "for type integer")
                                    .doesNotContain("hunter2"));

            assertThat(seen)
                    .content()
                    .isEqualToIgnoringNewLines(database.address().database());
            Summary summary = soak.end();
            assertThat(soak.read(history -> history.totals()
                                    .get(Metric.RATE_SCHEDULED_TPS.of())
                                    .orElseThrow())
                            .sum())
                    .isEqualTo(20 + 40 + 50 * (summary.seconds() - 2));
        }
        Await.until("the snapshot is gone", () -> database.number(snapshots) == 0);
        assertThat(database.number(options.formatted(0.01))).isOne();
        assertThat(database.number("SELECT count(*) FROM pg_tables WHERE tablename = 'marks'"))
                .isZero();
    }

    @Test
    void aRestartBeginsAgainWhatLastsAndRepeatsNothingElse() throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        database.execute("CREATE TABLE public.done (what text)");
        Config config = Configs.of("target.url=" + database.url(), """
                schedule=[
                  {sql: INSERT INTO done VALUES ('once'), at: 5s},
                  {sql: INSERT INTO done VALUES ('over'), at: 5s, for: 5s},
                  {sql: INSERT INTO done VALUES ('lasting'), at: 5s, for: 10s},
                  {sql: INSERT INTO done VALUES ('again'), at: 1s, every: 10s}]
                """);
        List<String> told = new CopyOnWriteArrayList<>();
        try (ActionScheduler scheduler = new ActionScheduler(
                config,
                new Database(config.target().url()),
                directory,
                new UndoLog(directory, new Database(config.target().url()), config.target()),
                (line, text, failed) -> told.add(line + text))) {
            scheduler.advance(12);
            Await.until(
                    "the lasting one is begun",
                    () -> database.number("SELECT count(*) FROM done WHERE what = 'lasting'") == 1);
            scheduler.advance(21);
            Await.until(
                    "the repeating one is done",
                    () -> database.number("SELECT count(*) FROM done WHERE what = 'again'") == 1);
        }
        assertThat(told)
                .extracting(text -> text.charAt(0))
                .containsOnly('3', '4')
                .hasSize(4);
    }

    private static Stream<String> told(LiveSoak soak) {
        return soak.events(Event.Kind.SCHEDULED).stream().map(Event::text);
    }
}
