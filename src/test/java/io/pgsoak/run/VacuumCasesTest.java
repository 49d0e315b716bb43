package io.pgsoak.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.pgsoak.diagnosis.verdict.Check;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Event;
import io.pgsoak.model.IdKind;
import io.pgsoak.report.Freezing;
import io.pgsoak.report.Summary;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Cases;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.LongInCi;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Faults of vacuum on schemas that are not TPC-C, caused on a real server. Each begins as its own healthy twin. */
@Execution(ExecutionMode.CONCURRENT)
class VacuumCasesTest {
    private static final String FEW_ROWS = "alerts.thresholds.deadRows=2000";

    @TempDir
    Path directory;

    private static TestServer server(String... settings) throws Exception {
        return new TestServer(
                null,
                Stream.of(settings)
                        .map(setting -> setting.split("=", 2))
                        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
    }

    @Test
    void aToastTableIsJudgedByItsOwnRowsAndOptionsAndItsAdviceWorks() throws Exception {
        try (TestServer server = server()) {
            TestDatabase database = server.emptyDatabase();
            try (LiveSoak soak = Cases.soak(
                    directory, database, "toast-not-vacuumed", "rewrite.sql", "workload.rate=20", FEW_ROWS)) {
                Alert alert = soak.awaitFiring(AlertName.VACUUM_BEHIND);
                assertThat(alert.subject()).isEqualTo("pgsoak.docs (TOAST)");
                assertThat(alert.diagnosis().cause()).isEqualTo(Cause.AUTOVACUUM_DISABLED);
                Summary summary = soak.awaitSeconds(2).summary();
                assertThat(summary.relations().get(0).toastDeadRows()).isGreaterThan(2000);
                assertThat(summary.space().growthBytes().get("toast"))
                        .isCloseTo(summary.space().endBytes() - summary.space().startBytes(), withinPercentage(25));

                database.execute(alert.diagnosis().advice().replace("Run ", ""));
                Await.until(
                        "it resolves",
                        () -> soak.firing(AlertName.VACUUM_BEHIND).isEmpty());
                assertThat(soak.end().relations().get(0).toastAutovacuums()).isPositive();
            }
        }
    }

    @Test
    @LongInCi
    void eachTablesBloatIsFiledUnderItsOwnCause() throws Exception {
        try (TestServer server = server();
                LiveSoak soak = Cases.soak(
                        directory,
                        server.emptyDatabase(),
                        "application",
                        "enqueue.sql,work.sql,edit.sql",
                        "workload.rate=60",
                        "workload.clients=4",
                        FEW_ROWS,
                        "alerts.thresholds.bloat=2MB")) {
            soak.awaitFiring(AlertName.VACUUM_BEHIND, alert -> alert.subject().equals("pgsoak.jobs"));
            Alert bloat = soak.awaitFiring(
                    AlertName.BLOAT_GROWING, alert -> alert.subject().equals("pgsoak.documents"));
            assertThat(bloat.diagnosis().cause()).isEqualTo(Cause.AUTOVACUUM_DISABLED);
            assertThat(bloat.root().subject()).isEqualTo("pgsoak.documents (TOAST)");
            assertThat(soak.firing())
                    .filteredOn(alert -> alert.name() == AlertName.VACUUM_BEHIND)
                    .extracting(Alert::subject, alert -> alert.diagnosis().cause(), Alert::root)
                    .containsOnly(
                            tuple("pgsoak.jobs", Cause.THRESHOLD_TOO_HIGH, null),
                            tuple("pgsoak.documents (TOAST)", Cause.AUTOVACUUM_DISABLED, null));
        }
    }

    @Test
    @LongInCi
    void aSlotsCatalogXminHoldsTheCatalogs() throws Exception {
        try (TestServer server = server("wal_level=logical")) {
            TestDatabase database = server.emptyDatabase();
            try (LiveSoak soak =
                    Cases.soak(directory, database, "catalog-bloat", "temp.sql", "workload.rate=15", FEW_ROWS)) {
                assertThat(soak.awaitSeconds(8).firing(AlertName.VACUUM_BEHIND)).isEmpty();

                database.execute("SELECT pg_create_logical_replication_slot('unread', 'pgoutput')");
                Alert alert = soak.awaitFiring(AlertName.HORIZON_HELD, Alert::isUnresolvedProblem);
                assertThat(alert.subject()).isEqualTo("unread");
                assertThat(alert.diagnosis().cause()).isEqualTo(Cause.REPLICATION_SLOT);
                assertThat(alert.diagnosis().evidence()).contains("pg_catalog.pg_attribute", "catalog_xmin");
                assertThat(soak.end().space().growthBytes().get("catalogs")).isGreaterThan(1 << 20);
            }
        }
    }

    @Test
    @LongInCi
    void resetsThatKeepComingStarveVacuumAndOneDoesNot() throws Exception {
        try (TestServer server = server()) {
            TestDatabase database = server.emptyDatabase();
            try (LiveSoak soak = Cases.soak(
                    directory, database, "stats-reset-starves-vacuum", "upd.sql", "workload.rate=30", FEW_ROWS)) {
                soak.awaitSeconds(4);
                database.execute("SELECT pg_stat_reset()");
                assertThat(soak.awaitSeconds(8).firing(AlertName.VACUUM_BEHIND)).isEmpty();

                for (int resets = 0;
                        resets < 40 && soak.firing(AlertName.VACUUM_BEHIND).isEmpty();
                        resets++) {
                    database.execute("SELECT pg_stat_reset()");
                    soak.awaitSeconds(3);
                }
                assertThat(soak.firing(AlertName.VACUUM_BEHIND)).hasValueSatisfying(alert -> {
                    assertThat(alert.subject()).isEqualTo("pgsoak.acct");
                    assertThat(alert.diagnosis().cause()).isEqualTo(Cause.STATISTICS_RESET);
                });
            }
        }
    }

    @Test
    @LongInCi
    void withoutPgMonitorAWorkerIsNoOpenTransactionAndTheGrantIsNamed() throws Exception {
        try (TestServer server = server("autovacuum_vacuum_cost_limit=10", "autovacuum_vacuum_cost_delay=100ms")) {
            TestDatabase admin = server.emptyDatabase();
            TestDatabase owner = admin.asNewRole("");
            String role = owner.address().user();
            admin.execute("ALTER DATABASE " + admin.address().database() + " OWNER TO " + role);
            try (LiveSoak soak = Cases.soak(
                    directory, owner, "unprivileged", "upd.sql", "workload.rate=30", "workload.duration=10m")) {
                soak.awaitFiring(AlertName.VACUUM_BEHIND);
                // An analyze, unlike a vacuum, has a snapshot.
                admin.execute(
                        "CREATE TABLE analyzed WITH (autovacuum_vacuum_insert_threshold = -1, fillfactor = 10) AS SELECT generate_series(1, 50000)");
                soak.awaitFiring(
                        AlertName.HORIZON_HELD, alert -> alert.subject().equals("autovacuum"));
                Summary summary = soak.end();
                assertThat(summary.alerts())
                        .filteredOn(alert -> alert.name().topic() == AlertName.Topic.BLOAT)
                        .isNotEmpty()
                        .allMatch(alert -> alert.cause() == Cause.UNKNOWN)
                        .allMatch(alert -> alert.advice().endsWith("GRANT pg_monitor TO " + role + ";"));
                assertThat(Cases.check(summary.checks(), "wal").status()).isEqualTo(Check.Status.UNKNOWN);
                assertThat(Cases.check(summary.checks(), "wal").evidence()).contains("GRANT pg_monitor");
            }
        }
    }

    @Test
    void afterTheCostLimitIsMendedTheVacuumThatKeepsItsOldPaceIsNamed() throws Exception {
        try (TestServer server = server()) {
            TestDatabase database = server.emptyDatabase();
            try (LiveSoak soak = Cases.soak(directory, database, "unprivileged", "upd.sql", "workload.rate=100")) {
                soak.awaitSeconds(12);
                database.execute(
                        "ALTER TABLE pgsoak.acct SET (autovacuum_vacuum_cost_limit = 1, autovacuum_vacuum_cost_delay = 100, autovacuum_analyze_threshold = 100000000)");
                Alert found = soak.awaitFiring(
                        AlertName.VACUUM_BEHIND, alert -> alert.diagnosis().cause() == Cause.COST_THROTTLED);
                assertThat(found.diagnosis().evidence())
                        .contains("a cost limit of 1 ", " cost units a second, and has 10.");
                long pid = database.number(
                        "SELECT pid FROM pg_stat_progress_vacuum WHERE relid = 'pgsoak.acct'::regclass");

                // ALTER TABLE would cancel the vacuum for its lock, which a reload of the server's settings does not.
                database.execute(
                        "UPDATE pg_class SET reloptions = '{autovacuum_vacuum_cost_limit=5000}' WHERE oid = 'pgsoak.acct'::regclass");
                Alert mended = soak.awaitFiring(
                        AlertName.VACUUM_BEHIND,
                        alert -> alert.diagnosis().advice().contains("pg_cancel_backend"));
                assertThat(mended.diagnosis().cause()).isEqualTo(Cause.COST_THROTTLED);
                assertThat(mended.diagnosis().advice()).endsWith("SELECT pg_cancel_backend(" + pid + ");");
                assertThat(mended.diagnosis().evidence()).doesNotContain("a cost limit of 5000");
            }
        }
    }

    @Test
    void freezesForMultixactsAreCountedAsTheServerLogsThem() throws Exception {
        try (TestServer server = server(
                        "autovacuum_multixact_freeze_max_age=10000",
                        "vacuum_multixact_freeze_min_age=100",
                        "log_autovacuum_min_duration=0");
                LiveSoak soak = Cases.soak(
                        directory,
                        server.emptyDatabase(),
                        "multixact-freeze",
                        "ins.sql",
                        "workload.clients=15",
                        "workload.rate=100")) {
            Await.until(
                    "parent is frozen",
                    () -> soak.events(Event.Kind.FREEZE).stream()
                            .anyMatch(freeze -> freeze.subject().equals("pgsoak.parent")));
            Summary summary = soak.awaitSeconds(2).end();
            assertThat(server.log()).containsPattern("to prevent wraparound of table \"\\w+.pgsoak.parent\"");
            assertThat(summary.freezing().freezes()).allMatch(freeze -> freeze.peakAgeMultixacts() > 10_000);
            assertThat(summary.freezing().nextIds()).isEqualTo(IdKind.MULTIXACT);
            assertThat(summary.freezing().nextSeconds()).isLessThan(120);
        }
    }

    @Test
    void aTableIsFrozenAtItsOwnLimit() throws Exception {
        try (TestServer server = server("vacuum_freeze_min_age=1000")) {
            TestDatabase database = server.emptyDatabase();
            try (LiveSoak soak = Cases.soak(directory, database, "table-freeze-age", "upd.sql", "workload.rate=20")) {
                Summary early = soak.awaitSeconds(6).summary();
                assertThat(early.freezing().count()).isZero();
                assertThat(early.freezing().nextSeconds())
                        .as("100,000 ids at about 20 a second")
                        .isBetween(1000L, 100_000L);

                database.execute(
                        "SET synchronous_commit = off",
                        "DO $$ BEGIN FOR i IN 1..120000 LOOP PERFORM txid_current(); COMMIT; END LOOP; END $$");
                Await.until(
                        "it is frozen", () -> !soak.events(Event.Kind.FREEZE).isEmpty());
                Summary summary = soak.awaitSeconds(3).end();
                assertThat(summary.freezing().freezes())
                        .extracting(Freezing.Freeze::table)
                        .containsExactly("pgsoak.t");
                assertThat(Cases.check(summary.checks(), "freezing").evidence())
                        .contains("saw 1 freeze", "autovacuum_freeze_max_age of pgsoak.t");
            }
        }
    }
}
