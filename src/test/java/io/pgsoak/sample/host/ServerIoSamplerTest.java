package io.pgsoak.sample.host;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Metric;
import io.pgsoak.report.Summary;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerIoSamplerTest {
    private static final int MB = 1 << 20;

    private static long written(LiveSoak soak, Metric metric) {
        return requireNonNullElse(soak.read(RunHistory::totals).total(metric, "write"), 0L);
    }

    @Test
    void onlyTheServersOwnWritesCountAlsoThoseOfBackendsThatHaveEnded(@TempDir Path directory) throws Exception {
        try (TestServer server = new TestServer(null, Map.of())) {
            TestDatabase database = server.emptyDatabase();
            Path data = Path.of(database.text("SHOW data_directory"));
            assumeTrue(Machine.device(data).isPresent(), "The server is on no block device.");
            assumeTrue(
                    !Proc.read("/proc/" + server.postmaster().pid() + "/io").isEmpty(), "Its counts are closed to us.");
            Path script = Files.writeString(directory.resolve("read.sql"), "SELECT 1;");
            try (LiveSoak soak = new LiveSoak(
                    directory,
                    "target.url=" + database.url(),
                    "workload.type=pgbench",
                    "workload.script=" + script,
                    "sampling.interval=1s")) {
                soak.awaitSeconds(1);
                Files.write(
                        data.resolveSibling("beside"),
                        new byte[40 * MB],
                        StandardOpenOption.CREATE_NEW,
                        StandardOpenOption.SYNC);
                Await.until("the device has counted it", () -> written(soak, Metric.DISK_BYTES) >= 40 * MB);
                Summary beside = soak.awaitSeconds(2).summary();
                assertThat(beside.perTransaction().diskWriteBytes() * (double) beside.transactions())
                        .isLessThan(4.0 * MB);

                // Its session ends with the statement.
                database.execute("COPY (SELECT repeat('x', 1023) FROM generate_series(1, 20 * 1024)) TO '"
                        + data.resolve("own") + "'");
                Summary own = soak.awaitSeconds(1).end();
                assertThat(own.perTransaction().diskWriteBytes() * (double) own.transactions())
                        .isBetween(20.0 * MB, 30.0 * MB);
            }
        }
    }
}
