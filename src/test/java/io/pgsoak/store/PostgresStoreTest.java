package io.pgsoak.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.config.Config;
import io.pgsoak.config.StoreConfig;
import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.model.Event;
import io.pgsoak.model.Run;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.run.control.OperatorCommand;
import io.pgsoak.run.datadir.RunMover;
import io.pgsoak.run.doctor.CheckResult;
import io.pgsoak.run.doctor.Doctor;
import io.pgsoak.run.doctor.Host;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.Simulation;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only a store in PostgreSQL has to get right. */
class PostgresStoreTest {
    @TempDir
    Path directory;

    private final TestDatabase database = TestServer.shared().emptyDatabase();
    private final StoreConfig config = Configs.of("store.url=" + database.url()).store();

    private Store open() {
        return Store.open(config, directory.resolve("unused"));
    }

    @Test
    void aRunIsTheSameAfterMovingThereAndBack() {
        try (Simulation run = new Simulation(directory)) {
            Summary summary = run.run(200, second -> second > 100 && second < 140 ? 0 : 900)
                    .command(new OperatorCommand.Note("a 'note' \\ ünï"))
                    .restartAfter(4000)
                    .run(100, second -> 900)
                    .finish(null);
            assertThat(summary.alerts()).isNotEmpty();
            Store back = Store.open(directory.resolve("back.db"));

            new RunMover(run.store(), open()).execute(List.of(Simulation.ID), false);
            assertThat(open().read(Simulation.ID, Summarizer::summarize)).contains(summary);
            new RunMover(open(), back).execute(List.of(Simulation.ID), false);

            assertThat(back.read(Simulation.ID, Summarizer::summarize)).contains(summary);
            assertThat(run.store().runs(9)).isEmpty();
            assertThat(open().runs(9)).isEmpty();
        }
    }

    @Test
    void aWriteWhoseCommitWasNotAnsweredIsNotMadeAgain() {
        Store store = open();
        store.create(new Run("r", Simulation.START, new Run.Setup("t", "18", "w", null, true, "{}", "{}"), null));
        EngineOutput first = EngineOutput.of(Event.of(Event.Kind.NOTE, Simulation.START, "", "first"));
        EngineOutput second = EngineOutput.of(Event.of(Event.Kind.NOTE, Simulation.START, "", "second"));
        Receipts receipts = new Receipts();
        try (Handle handle = store.shared().open()) {
            handle.begin();
            receipts.unstored(handle, "r", List.of(first));
            handle.rollback();
            assertThat(receipts.unstored(handle, "r", List.of(first))).containsExactly(first);
            assertThat(receipts.unstored(handle, "r", List.of(first, second))).containsExactly(second);
        }
    }

    @Test
    void oneDaemonAtATimeDoesRunsThere() {
        try (Store.Claim held = open().claim()) {
            assertThatThrownBy(() -> open().claim())
                    .isInstanceOf(SoakException.class)
                    .hasMessageContaining("another pgsoak is using it");
        }
        open().claim().close();
    }

    @Test
    void othersTablesAndANewerFormatAreRefused() {
        database.execute("CREATE SCHEMA pgsoak_history", "CREATE TABLE pgsoak_history.mine ()");
        assertThatThrownBy(this::open).hasMessageContaining("they are not pgsoak's history");

        database.execute("DROP TABLE pgsoak_history.mine");
        open();
        database.execute("UPDATE pgsoak_history.pgsoak_migrations SET version = '99' WHERE version = '"
                + PostgresBackend.VERSION + "'");
        assertThatThrownBy(this::open).hasMessageContaining("written by a newer pgsoak");
    }

    @Test
    void theDoctorWarnsIfItIsOnTheServerUnderTest() throws Exception {
        try (TestServer other = new TestServer(null, Map.of())) {
            Config settings = Configs.of("store.url=" + database.url().replace("127.0.0.1", "localhost"));
            Function<TestDatabase, CheckResult.Status> status = target ->
                    Doctor.examine(settings, Optional.empty(), target.database(), Host.here()).checks().stream()
                            .filter(line -> line.name().equals("store"))
                            .findFirst()
                            .orElseThrow()
                            .status();

            assertThat(status.apply(TestServer.shared().database("postgres"))).isEqualTo(CheckResult.Status.WARNING);
            assertThat(status.apply(other.database("postgres"))).isEqualTo(CheckResult.Status.OK);
        }
    }
}
