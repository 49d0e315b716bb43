package io.pgsoak.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.diagnosis.RunStatus;
import io.pgsoak.model.Run;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.compare.Comparison;
import io.pgsoak.report.compare.ComparisonMethod;
import io.pgsoak.run.SoakRun;
import io.pgsoak.run.control.Controls;
import io.pgsoak.run.control.RunObserver;
import io.pgsoak.run.control.StopSignal;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.store.Store;
import io.pgsoak.testing.Experiments;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real experiments inside the test's own process. */
class ExperimentRunnerTest {
    @TempDir
    Path directory;

    private String script;

    @BeforeEach
    void writeWorkload() throws IOException {
        Path setUp = Files.writeString(directory.resolve("setup.sql"), "CREATE TABLE notes AS SELECT 1 AS n");
        Path insert = Files.writeString(directory.resolve("insert.sql"), "INSERT INTO notes VALUES (1);");
        script = "workload: {type: pgbench, setup: '%s', script: '%s', clients: 1, duration: 2s, rate: 50}\n"
                .formatted(setUp, insert);
    }

    @Test
    void aMatrixResumesItsStepAndAFailedCellLosesNoOther() throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        Path bad = Files.writeString(directory.resolve("bad.sql"), "CREATE TABLE notes (n nonsense)");
        Experiment experiment = Experiments.of(
                script
                        + "experiment: {kind: matrix, repeats: 1, cells: {broken: {workload.setup: '%s'}, a: {}, b: {workload.duration: 4s}}}"
                                .formatted(bad),
                "target.url=" + database.url());

        ExperimentReport stopped = conduct(experiment, (runs, seconds) -> runs == 2 && seconds >= 1);
        assertThat(stopped.state()).isEqualTo(ExperimentReport.State.STOPPED);
        assertThat(stopped.steps()).extracting(StepView::label).containsExactly("broken", "a");
        long rowsOfB =
                store().read(Store.LATEST, Summarizer::summarize).orElseThrow().transactions();
        assertThat(database.number("SELECT count(*) FROM pgsoak.notes"))
                .as("b began with fresh data")
                .isEqualTo(1 + rowsOfB);

        ExperimentReport failed = conduct(experiment, (runs, seconds) -> false);
        assertThat(failed.id()).isEqualTo(stopped.id());
        assertThat(failed.state()).isEqualTo(ExperimentReport.State.FAILED);
        assertThat(failed.steps().get(0).error()).contains("nonsense");
        assertThat(failed.steps()).extracting(StepView::seconds).containsExactly(null, 2.0, 4.0);
        assertThat(failed.comparison().sides())
                .extracting(Comparison.SideView::label)
                .containsExactly("a", "b");
        assertThat(failed.warnings()).anyMatch(warning -> warning.contains("a takes its place"));
        assertThat(store().runs(10)).hasSize(2);
        assertThat(database.number("SELECT count(*) FROM pg_tables WHERE schemaname = 'pgsoak'"))
                .isZero();

        Files.writeString(bad, "CREATE TABLE notes (n integer)");
        Experiment mended = Experiments.of(
                script
                        + "experiment: {kind: matrix, repeats: 1, cells: {broken: {workload.setup: '%s'}, a: {}, b: {workload.duration: 4s}}}"
                                .formatted(bad),
                "target.url=" + database.url());
        ExperimentReport finished = conduct(mended, (runs, seconds) -> false);
        assertThat(finished.state()).isEqualTo(ExperimentReport.State.FINISHED);
        assertThat(store().runs(10)).as("only the failed step was run").hasSize(3);
        assertThat(directory.resolve("experiments").resolve(finished.id()).resolve("report.html"))
                .content()
                .contains(finished.conclusion().substring(0, 10));
    }

    @Test
    void anActionThatFailsIsAWarning() throws Exception {
        Experiment experiment = Experiments.of(
                script + "experiment: {kind: schedule}\nschedule: [{sql: SELECT 1 / 0}, {sql: SELECT 1}]",
                "target.url=" + TestServer.shared().emptyDatabase().url());

        assertThat(conduct(experiment, (runs, seconds) -> false).warnings())
                .filteredOn(warning -> warning.startsWith("The schedule was not kept."))
                .singleElement()
                .asString()
                .contains("division by zero");
    }

    @Test
    void dataThatTheUserLoadedIsNotReplaced() throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        Experiment experiment = Experiments.of(
                "experiment: {kind: sweep, sweep: {workload.clients: [1, 2]}}", "target.url=" + database.url());
        assertThatThrownBy(() -> conduct(experiment, (runs, seconds) -> false))
                .hasMessageContaining("would replace what is loaded");
        assertThat(database.number("SELECT count(*) FROM pgsoak.warehouse")).isOne();
        assertThat(directory.resolve("experiments")).doesNotExist();
    }

    @Test
    void aSettingThatTheLastCellsServerWouldRefuseIsFoundFirst() {
        Experiment experiment = Experiments.of(
                "experiment: {kind: matrix, matrix: {target.managed.settings.max_wal_size: [1GB, 2 cups]}}");
        assertThatThrownBy(() -> conduct(experiment, (runs, seconds) -> false))
                .hasMessageContainingAll("In 'max_wal_size=2 cups'", "PostgreSQL refuses a setting");
        assertThat(store().runs(10)).isEmpty();
    }

    @Test
    @Tag("long")
    void eachCellHasItsOwnCopyOfThePrivateServer() throws Exception {
        ExperimentReport findings = conduct(Experiments.of(script + """
                        experiment:
                          kind: matrix
                          repeats: 2
                          cells:
                            plain:
                            dead: {target.managed.settings.shared_preload_libraries: no_such_library}
                            extended: {target.managed.extensions: [pgstattuple], target.managed.settings.max_wal_size: 77MB}
                        """), (runs, seconds) -> false);
        assertThat(findings.steps())
                .extracting(step -> step.error() != null)
                .containsExactly(false, true, false, false, true, false);
        assertThat(findings.steps().get(1).error()).contains("no_such_library");
        assertThat(findings.steps().get(5).space().startBytes())
                .isEqualTo(findings.steps().get(0).space().startBytes());
        assertThat(findings.comparison().differences())
                .extracting(Comparison.Difference::what)
                .anyMatch(what -> what.contains("max_wal_size"))
                .anyMatch(what -> what.contains("pgstattuple"));
        assertThat(directory.resolve("experiments").resolve(findings.id()).resolve("servers"))
                .doesNotExist();
        assertThat(directory.resolve("postgres")).doesNotExist();
    }

    @Test
    @Tag("long")
    void repeatsBeginWithoutTheBloatThatWasThere() throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        database.execute("UPDATE pgsoak.stock SET s_quantity = s_quantity");
        long bloated = database.number("SELECT pg_database_size(current_database())");
        ExperimentReport findings = conduct(
                Experiments.of(
                        "{experiment: {kind: repeats, repeats: 2, vacuumFull: true}, workload: {warehouses: 1, duration: 3s, growth: standard}}",
                        "target.url=" + database.url()),
                (runs, seconds) -> false);
        assertThat(findings.steps().get(0).space().startBytes()).isLessThan(bloated - (20 << 20));
        assertThat(findings.steps().get(1).space().startBytes())
                .isGreaterThan(findings.steps().get(0).space().startBytes());
        assertThat(findings.conclusion()).startsWith("2 runs took the database from");
    }

    @Test
    void slicesFindTheSlowerCellAndLeaveNoServer() throws Exception {
        Path sleep = Files.writeString(directory.resolve("sleep.sql"), "SELECT pg_sleep(:pause);");
        Experiment experiment = Experiments.of(
                script
                        + "experiment: {kind: matrix, mode: slices, slices: {length: 100ms, warmUp: 0s}, maxRegression: 10%, cells: {a: {}, b: {workload.variables.pause: 0.05}}}",
                "workload.script=" + sleep,
                "workload.variables.pause=0.005",
                "workload.rate=null");

        ExperimentReport report = conduct(experiment, (runs, seconds) -> false);

        assertThat(report.state()).as(report.failures().toString()).isEqualTo(ExperimentReport.State.FINISHED);
        assertThat(report.slices().rounds()).isEqualTo(3);
        assertThat(report.comparison().method()).isEqualTo(ComparisonMethod.PAIRED_SLICES);
        assertThat(report.comparison().measures().get(0).values().get(1).change())
                .isLessThan(-0.5);
        assertThat(ExperimentText.render(report)).contains("slices", "layout");
        assertThat(directory.resolve("experiments").resolve(report.id()).resolve("servers"))
                .doesNotExist();
    }

    private Store store() {
        return Store.open(new DataDir(directory.toString()).history());
    }

    /** Takes when to interrupt it, by the runs that this call has begun and the seconds of the last. */
    private ExperimentReport conduct(Experiment experiment, BiPredicate<Integer, Long> interrupt)
            throws InterruptedException {
        StopSignal stop = new StopSignal();
        RunObserver observer = new RunObserver() {
            private int runs;

            @Override
            public void loadBegins(Run run) {
                runs++;
            }

            @Override
            public void advanced(EngineOutput output, RunStatus status, boolean stored) {
                if (interrupt.test(runs, status.elapsed().toSeconds())) {
                    stop.request();
                }
            }
        };
        SoakRun.Context context = new SoakRun.Context(
                new DataDir(directory.toString()),
                store(),
                stop,
                SoakRun.OnStop.END,
                new Controls(),
                (stage, done) -> {},
                List.of(observer));
        return new ExperimentRunner(experiment, context, false).execute(() -> {});
    }
}
