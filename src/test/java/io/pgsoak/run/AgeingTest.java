package io.pgsoak.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.pgsoak.config.Config;
import io.pgsoak.load.Dataset;
import io.pgsoak.load.Workloads;
import io.pgsoak.model.Aged;
import io.pgsoak.model.SoakException;
import io.pgsoak.run.doctor.CheckResult;
import io.pgsoak.run.doctor.Doctor;
import io.pgsoak.run.doctor.DoctorReport;
import io.pgsoak.run.doctor.Host;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The data of each workload, aged on a server that pgsoak does not own. */
class AgeingTest {
    private static final Dataset.Progress QUIET = (stage, done) -> {};
    private static final String FILES = "src/test/resources/io/pgsoak/run/ageing/";
    private static final String[] PGBENCH = {"workload.type=pgbench", "workload.scale=1", "workload.age=1d"};

    private TestDatabase database = TestServer.shared().emptyDatabase();
    private Config config;
    private Dataset dataset;

    private void configure(String... keys) {
        config = Configs.of(Stream.concat(
                        Stream.of(
                                "target.url=" + database.url(),
                                "workload.warehouses=1",
                                "workload.rate=2",
                                "workload.ageReplay=1s"),
                        Stream.of(keys))
                .toArray(String[]::new));
        dataset = new Dataset(database.database(), "pgsoak", Workloads.withData(config));
    }

    private Aged age(Dataset.Progress progress) throws InterruptedException {
        return RunAgeing.ofData(config, dataset, dataset.prepare(1, QUIET), progress)
                .orElseThrow();
    }

    private Aged age(String... keys) throws InterruptedException {
        configure(keys);
        return age(QUIET);
    }

    private long rows(String table) {
        return database.number("SELECT count(*) FROM pgsoak." + table);
    }

    private static long done(Aged aged) {
        return aged.replayed() + aged.inBulk();
    }

    @Test
    void aShortAgeIsReplayedWithTheVacuumsThatWouldHaveCome() throws Exception {
        database = TestServer.shared().loadedDatabase();
        database.execute(
                "ALTER TABLE pgsoak.stock SET (autovacuum_vacuum_scale_factor = 0)",
                "ALTER TABLE pgsoak.customer SET (autovacuum_vacuum_scale_factor = 0, autovacuum_enabled = off)");
        Aged aged = age("workload.age=5m", "workload.ageReplay=1h");

        assertThat(List.of(aged.seconds(), aged.replayed(), aged.inBulk())).containsExactly(300L, 600L, 0L);
        assertThat(aged.ids().method()).isEqualTo("replay");
        assertThat(database.number("SELECT sum(d_next_o_id - 3001) FROM pgsoak.district"))
                .isBetween(200L, 340L);
        assertThat(database.number("SELECT pg_stat_get_vacuum_count('pgsoak.stock'::regclass)"))
                .isPositive();
        assertThat(database.number("SELECT pg_stat_get_vacuum_count('pgsoak.customer'::regclass)"))
                .isZero();
        assertThat(dataset.verify().passed()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"standard", "steady"})
    void tpccKeepsItsConditionsInBulk(String growth) throws Exception {
        database = TestServer.shared().loadedDatabase();
        Aged aged = age("workload.age=4h", "workload.growth=" + growth);
        long entered = Math.round(0.45 * 0.99 * (double) done(aged));

        assertThat(aged.inBulk()).isPositive();
        assertThat(database.number("SELECT sum(d_next_o_id - 3001) FROM pgsoak.district"))
                .isCloseTo(entered, withinPercentage(5));
        assertThat(rows("orders")).isCloseTo(30_000 + (growth.equals("steady") ? 0 : entered), withinPercentage(2));
        assertThat(dataset.verify().passed()).isTrue();
        assertThat(aged.tables()).anyMatch(table -> table.table().equals("pgsoak.stock") && table.rewrittenRows() > 0);
    }

    @Test
    void rowsOfAnUnknownSchemaAreCopiedAndWhatCannotBeIsSaid() throws Exception {
        Aged aged = age(
                "workload.type=pgbench",
                "workload.setup=" + FILES + "setup.sql",
                "workload.script=" + FILES + "shop.sql",
                "workload.age=4h",
                "workload.ageReplay=3s");

        assertThat(aged.inBulk()).isPositive();
        for (String table : List.of("\"Users: all?\"", "orders", "documents", "mail")) {
            assertThat(rows(table)).as("%s after %s", table, aged).isCloseTo(done(aged), withinPercentage(5));
        }
        assertThat(List.of(rows("lines"), rows("audit")))
                .allSatisfy(rows -> assertThat(rows).isCloseTo(2 * done(aged), withinPercentage(5)));
        assertThat(database.number("SELECT count(DISTINCT buyer) FROM pgsoak.orders"))
                .isCloseTo(done(aged), withinPercentage(5));
        assertThat(database.number("SELECT extract(epoch FROM now() - min(placed)) FROM pgsoak.orders"))
                .isGreaterThan(aged.inBulk() / 2 - 60);
        assertThat(List.of(rows("queue"), rows("counters"), rows("sessions")))
                .as("%s", aged)
                .containsExactly(0L, 1000L, aged.replayed());
        assertThat(database.number("SELECT count(*) FROM pg_trigger WHERE tgenabled != 'O'"))
                .isZero();
        assertThat(aged.shortfalls().stream().map(Aged.Shortfall::describe))
                .anyMatch(text -> text.matches("pgsoak.tokens: Its rows cannot be copied.*deferrable.*"))
                .anyMatch(text -> text.startsWith("pgsoak.sessions: It is purged by the clock"))
                .anyMatch(text -> text.startsWith("pgsoak.audit: No partition"))
                .anyMatch(text -> text.startsWith("pgsoak.lines: Its triggers did not fire"))
                .anyMatch(text -> text.startsWith("pgsoak.latest: A script deletes from it"))
                .anyMatch(text -> text.startsWith("pgsoak.invoices: Its rows cannot be copied"))
                .noneMatch(text -> text.contains("transactions failed") || text.contains("began to fail"));
        assertThat(rows("latest")).isEqualTo(aged.replayed());
        assertThat(aged.tables()).noneMatch(table -> table.table().equals("pgsoak.invoices"));
    }

    @Test
    void tablesThatPgsoakDidNotCreateGetOnlyWhatTheLoadWrites(@TempDir Path directory) throws Exception {
        database.execute("CREATE TABLE public.theirs (id bigserial PRIMARY KEY)");
        Path script = Files.writeString(directory.resolve("add.sql"), "INSERT INTO public.theirs DEFAULT VALUES;");
        Aged aged = age("workload.type=pgbench", "workload.script=" + script, "workload.age=30d");

        assertThat(database.number("SELECT count(*) FROM public.theirs")).isEqualTo(aged.replayed());
        assertThat(aged.shortfalls()).anyMatch(shortfall -> shortfall.describe().contains("did not create it"));
    }

    @Test
    void dataIsAgedOnceAndAnotherAgeIsRefused() throws Exception {
        Aged aged = age(PGBENCH);

        assertThat(rows("pgbench_history")).isCloseTo(done(aged), withinPercentage(0.1));
        assertThat(dataset.verify().passed()).isTrue();
        long history = rows("pgbench_history");
        assertThat(age(PGBENCH)).isEqualTo(aged);
        assertThat(age("workload.type=pgbench", "workload.scale=1")).isEqualTo(aged);
        assertThatThrownBy(() -> age("workload.type=pgbench", "workload.scale=1", "workload.age=2d"))
                .hasMessageContaining("was aged by 1d, not by 2d");
        assertThat(rows("pgbench_history")).isEqualTo(history);
    }

    @Test
    void anAgeingThatWasCutShortIsDoneAgainOnlyIfThatLosesNothing() throws Exception {
        Dataset.Progress cut = (stage, done) -> {
            if (stage.contains("bulk")) {
                throw SoakException.unable("Cut.", "");
            }
        };
        configure(PGBENCH);
        assertThatThrownBy(() -> age(cut)).hasMessageContaining("Cut.");
        assertThatThrownBy(dataset::verify).hasMessageContaining("no completely loaded data");
        assertThat(dataset.prepare(1, QUIET).loadedNow()).isTrue();
        assertThat(rows("pgbench_history")).isZero();

        assertThatThrownBy(() -> age(cut)).hasMessageContaining("Cut.");
        assertThatThrownBy(() -> age(QUIET)).hasMessageContaining("was cut short");
        assertThat(rows("pgbench_history")).isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"drop", "delete"})
    void readingsFillOneRetentionPeriod(String method) throws Exception {
        age(
                "workload.type=ingest",
                "workload.age=30d",
                "workload.ingest.retention=1h",
                "workload.ingest.batchRows=2",
                "workload.ingest.method=" + method);

        assertThat(rows("readings")).isBetween(14_000L, 18_500L);
        assertThat(database.number("SELECT count(*) FROM pgsoak.readings WHERE taken_at > now()"))
                .isZero();
        assertThat(database.number("SELECT extract(epoch FROM now() - min(taken_at)) FROM pgsoak.readings"))
                .isBetween(3500L, 4700L);
        assertThat(dataset.verify().passed()).isTrue();
    }

    @Test
    void theInsertBenchmarkBeginsOnTheRowsOfItsLastStep() throws Exception {
        age("workload.type=insert", "workload.age=10s", "workload.insert.tables=2");

        assertThat(List.of(rows("purchases_1"), rows("purchases_2"))).containsExactly(20_000L, 20_000L);
        assertThat(dataset.verify().passed()).isTrue();
        dataset.reset();
        assertThat(dataset.age().read()).isEmpty();
    }

    @Test
    void whatDoesNotFitIsRefusedBeforeItIsWritten() throws Exception {
        configure("workload.age=3650d", "workload.growth=standard", "target.diskCapacity=50GB");
        DoctorReport report = Doctor.examine(config, Workloads.of(config), database.database(), Host.here());
        assertThat(report.checks())
                .filteredOn(line -> line.status() == CheckResult.Status.BLOCKER)
                .singleElement()
                .matches(line -> line.text()
                        .matches("Ageing by 3650d at 2 tps .* It adds about \\d+ GB, and takes roughly .* free.*"));

        assertThatThrownBy(() -> age(
                        "workload.type=pgbench",
                        "workload.setup=" + FILES + "setup.sql",
                        "workload.script=" + FILES + "shop.sql",
                        "workload.age=3650d",
                        "workload.rate=1000",
                        "target.diskCapacity=50GB"))
                .hasMessageContaining("Ageing adds about");
    }

    @Test
    void anAgeNeedsDataAndARate() {
        assertThatThrownBy(() -> Configs.of("workload.type=none", "workload.age=1d"))
                .hasMessageContaining("has no data to age");
        assertThatThrownBy(() -> Workloads.agePlan(Configs.of("workload.age=1d")))
                .hasMessageContaining("there is no rate");
        assertThat(Workloads.agePlan(Configs.of("workload.age=1d", "workload.keyingTime=1", "workload.thinkTime=1")))
                .hasValueSatisfying(plan -> assertThat(plan.rate()).isBetween(0.95, 0.96));
    }

    @Test
    void idsOfAnotherServerAreBurntOnlyWhenAsked() throws Exception {
        Aged owing = new Aged(
                3600, 10, 0, 36_000, 1, 0, 0, List.of(), new Aged.Ids(30_000, 0, null, ""), List.of(), List.of());
        long before = database.number("SELECT txid_current()");
        try (Target target = Target.at(database.address())) {
            configure();
            Aged.Ids left = new IdAgeing(config, target, QUIET).age(owing);
            assertThat(left.method()).isNull();
            assertThat(left.text()).contains("workload.ageBurnsIds");

            configure("workload.ageBurnsIds=true");
            assertThat(new IdAgeing(config, target, QUIET).age(owing).method()).isEqualTo("burning");
        }
        assertThat(database.number("SELECT txid_current()") - before).isGreaterThanOrEqualTo(30_000);
    }
}
