package io.pgsoak.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.config.Config;
import io.pgsoak.model.Run;
import io.pgsoak.os.Uptime;
import io.pgsoak.run.control.Controls;
import io.pgsoak.run.control.StopSignal;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.run.datadir.RetentionService;
import io.pgsoak.run.datadir.RunDeleter;
import io.pgsoak.store.RunWriter;
import io.pgsoak.store.Store;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeletionTest {
    private static final Instant NOW = Simulation.START.plus(Duration.ofDays(100));

    private final Config config = Configs.of("store.keepRuns=30d");
    private Path directory;
    private DataDir dataDir;
    private Store store;

    @BeforeEach
    void open(@TempDir Path temporary) {
        directory = temporary;
        dataDir = new DataDir(directory.toString());
        store = Store.open(dataDir.history());
    }

    @Test
    void byAgeOnlyOldEndedRunsGoAndTheDaemonDoesNotRepeatThem() throws IOException {
        Config other = Configs.of("workload.clients=9", "target.schema=other");
        add("unfinished", other, 90, false);
        add("old1", config, 50, true);
        add("old2", config, 40, true);
        // Their dates count for nothing.
        RetentionService.sweep(config.store(), store, dataDir, Uptime.now(), () -> {});
        Uptime rebooted = new Uptime(Uptime.now().machine(), "next boot", 0);
        RetentionService.sweep(
                Configs.of().store(), store, dataDir, Uptime.now().plus(Duration.ofDays(20)), () -> {});
        add("young", other, 20, true);
        RetentionService.sweep(config.store(), store, dataDir, rebooted, () -> {});
        RetentionService.sweep(Configs.of().store(), store, dataDir, rebooted.plus(Duration.ofDays(11)), () -> {});
        assertThat(store.runs(10)).hasSize(4);
        RetentionService.sweep(config.store(), store, dataDir, rebooted.plus(Duration.ofDays(11)), () -> {});

        assertThat(store.runs(10)).extracting(Run::id).containsExactly("young", "unfinished");
        assertThat(directory.resolve("reports").toFile().list())
                .containsExactlyInAnyOrder("young.txt", "unfinished.txt");
        assertThat(store.runsEverMade()).extracting(Run::id).containsExactly("young", "old2", "unfinished");
        SoakRun.Context context = new SoakRun.Context(
                dataDir,
                store,
                new StopSignal(),
                SoakRun.OnStop.LEAVE_TO_RESUME,
                new Controls(),
                (stage, done) -> {},
                List.of());
        assertThat(RunSelector.due(config, context)).isEmpty();
        assertThat(RunSelector.due(Configs.of("workload.clients=5"), context)).isPresent();
    }

    @Test
    void anOperatorsAgeGoesByTheDateOnlyWhereItWasNotMeasured() throws IOException {
        add("misdated", config, 400, true);
        RunDeleter deletion = new RunDeleter(store, dataDir);
        Duration month = Duration.ofDays(30);
        Uptime elsewhere =
                new Uptime("another machine", "its boot", Duration.ofDays(900).toMillis());

        assertThat(deletion.olderThan(month, Uptime.now(), NOW)).isEmpty();
        assertThat(deletion.olderThan(month, elsewhere)).isEmpty();
        assertThat(deletion.olderThan(month, elsewhere, NOW)).containsExactly("misdated");
    }

    @Test
    void byNameAllGoOrNone() throws IOException {
        add("one", config, 2, true);
        add("orphan", config, 1, false);
        RunDeleter deletion = new RunDeleter(store, dataDir);

        assertThatThrownBy(() -> deletion.named(List.of("one", "two"))).hasMessageContaining("no run 'two'");
        assertThat(store.runs(10)).hasSize(2);
        assertThat(directory.resolve("reports/one.txt")).exists();

        assertThat(deletion.named(List.of("one", "latest", "orphan"))).containsExactly("one", "orphan");
        assertThat(store.runs(10)).isEmpty();
        assertThat(directory.resolve("reports")).isEmptyDirectory();
        assertThat(store.runsEverMade()).extracting(Run::id).containsExactly("one");
    }

    private void add(String id, Config settings, int daysAgo, boolean ended) throws IOException {
        Instant start = NOW.minus(Duration.ofDays(daysAgo));
        store.create(new Run(
                id,
                start,
                new Run.Setup("t", "18", "w", null, false, settings.masked().toString(), "{}"),
                null));
        if (ended) {
            try (RunWriter writer = store.writer(id)) {
                writer.end(Run.Ending.finished(start.plusSeconds(60), null));
            }
        }
        Files.writeString(Files.createDirectories(directory.resolve("reports")).resolve(id + ".txt"), "report");
    }
}
