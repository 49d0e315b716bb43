package io.pgsoak.run.datadir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.app.PgsoakApplication;
import io.pgsoak.config.Config;
import io.pgsoak.model.Consistency;
import io.pgsoak.model.Run;
import io.pgsoak.report.Summary;
import io.pgsoak.run.control.StopSignal;
import io.pgsoak.store.Store;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.Simulation;
import io.pgsoak.testing.Storage;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a start makes of the data directory that an earlier pgsoak has left. */
class DataDirTest {
    private static final Consistency SOUND = new Consistency(List.of());

    private Path directory;
    private DataDir dataDir;

    @BeforeEach
    void open(@TempDir Path temporary) {
        directory = temporary;
        dataDir = new DataDir(directory.toString());
    }

    @ParameterizedTest
    @EnumSource(Storage.class)
    void afterARunUnderAClockThatWasAheadTheNextHasTodaysDateAndIsTheLatest(Storage storage) throws Exception {
        Config config = Configs.of(storage.with(
                "workload.type=none",
                "workload.duration=2s",
                "target.url=" + TestServer.shared().emptyDatabase().url()));
        Store store = Store.open(config.store(), dataDir.history());
        Instant ahead = Instant.now().plus(Duration.ofDays(1));
        store.create(new Run(
                "29990101-000000",
                ahead,
                new Run.Setup("t", "18", "w", null, false, Configs.of().masked().toString(), "{}"),
                null));

        try (LiveSoak soak = new LiveSoak(directory, config)) {
            Summary summary = soak.awaitEnd();
            assertThat(summary.startedAt()).isBefore(Instant.now());
            assertThat(store.runs(2)).extracting(Run::id).containsExactly(summary.id(), "29990101-000000");
            assertThat(soak.summary().id()).isEqualTo(summary.id());
        }
    }

    @Test
    void reportsThatWereCutOffAreWrittenAtTheNextStart() throws IOException {
        finishARun();
        Path html = directory.resolve("reports/" + Simulation.ID + ".html");
        start();
        String whole = Files.readString(html);
        assertThat(html.getParent().toFile().list()).hasSize(5);

        Files.writeString(html, whole.substring(0, whole.length() / 2));
        start();
        assertThat(Files.readString(html)).hasSameSizeAs(whole).endsWith("</html>\n");

        Files.setLastModifiedTime(html, FileTime.fromMillis(0));
        start();
        assertThat(Files.getLastModifiedTime(html).toMillis()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "PRAGMA journal_mode = WAL"})
    void anEmptyHistoryBesideItsReportsIsDamageUntilItIsRemoved(String sql) throws IOException {
        finishARun();
        new ReportFiles(dataDir).writeMissing(Store.open(dataDir.history()));
        Files.write(dataDir.history(), new byte[0]);
        if (!sql.isEmpty()) {
            Jdbi.create("jdbc:sqlite:" + dataDir.history())
                    .useHandle(handle -> handle.select(sql).mapTo(String.class).one());
        }
        long size = Files.size(dataDir.history());

        assertThatThrownBy(() -> Store.open(dataDir.history())).hasMessageContaining("is damaged: it is empty");
        assertThatThrownBy(() -> Store.openIfPresent(dataDir.history()))
                .hasMessageContaining("is damaged: it is empty");
        assertThat(dataDir.history()).hasSize(size);

        Files.delete(dataDir.history());
        assertThat(Store.open(dataDir.history()).runs(1)).isEmpty();
    }

    @Test
    void noOtherUserCanReadTheHistoryOrAReportEvenIfTheyWereLeftOpen() throws IOException {
        try (Simulation run = new Simulation(directory)) {
            run.run(30, second -> 10).finish(SOUND);
            new ReportFiles(dataDir).writeMissing(run.store());
            assertThat(directory.resolve("history.db-wal")).exists();
            assertThat(openFiles()).isEmpty();
        }
        Path experiment = Files.createDirectories(directory.resolve("experiments/sweep/servers"));
        Files.setPosixFilePermissions(experiment, PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.createFile(experiment.resolveSibling("report.html"));
        Path foreign = Files.createFile(directory.resolve("the user's own.txt"));
        Files.createSymbolicLink(directory.resolve("reports/link"), foreign);
        for (Path file : files()) {
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
        }

        dataDir.claim().close();

        assertThat(openFiles()).containsExactly(foreign);
        assertThat(Files.getPosixFilePermissions(experiment)).contains(PosixFilePermission.OTHERS_EXECUTE);
    }

    private void finishARun() {
        try (Simulation run = new Simulation(directory)) {
            run.run(30, second -> 10).finish(SOUND);
        }
    }

    private void start() {
        try (PgsoakApplication application = PgsoakApplication.start(
                Configs.of("dataDir=" + directory, "server.connector.port=0"), new StopSignal())) {
            application.awaitHttp();
        }
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(directory)) {
            return all.filter(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))
                    .toList();
        }
    }

    private List<Path> openFiles() throws IOException {
        List<Path> open = new ArrayList<>();
        for (Path file : files()) {
            if (!PosixFilePermissions.toString(Files.getPosixFilePermissions(file))
                    .endsWith("------")) {
                open.add(file);
            }
        }
        return open;
    }
}
