package io.pgsoak.postgres.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.SoakException;
import io.pgsoak.postgres.Database;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrivateServerTest {
    /** JUnit closes it to other users, as root's home is closed. */
    @TempDir
    Path closed;

    private Path dataDir;

    @BeforeEach
    void createDataDir() throws IOException {
        dataDir = Files.createDirectory(closed.resolve("it's $(a) \"dir\""));
    }

    @AfterEach
    void deleteServer() throws IOException {
        TestServer.deleteServerIn(dataDir);
    }

    private PrivateServer start(Map<String, String> settings) throws InterruptedException {
        return PrivateServer.start(dataDir.resolve("postgres"), null, new ServerTuning(true, 200, settings));
    }

    @Test
    void itIsPrivateIsAdoptedWhenLeftRunningAndStops() throws Exception {
        try (PrivateServer first = start(Map.of())) {
            TestDatabase database = new TestDatabase(first.address());
            assertThat(
                            database.text(
                                    "SELECT concat_ws(' ', current_setting('listen_addresses'), current_setting('autovacuum_naptime'), current_setting('max_connections'))"))
                    .isEqualTo("127.0.0.1 5s 220");
            ConnectionString guess =
                    new ConnectionString(first.address().addresses(), "postgres", "pgsoak", "guess", Map.of());
            assertThatThrownBy(() -> new Database(guess).checkServer())
                    .hasMessageContaining("password authentication failed");
            assertThat(first.psqlCommand())
                    .contains("-p " + database.port())
                    .doesNotContain(first.address().password());
            assertThat(Files.getPosixFilePermissions(dataDir.resolve("postgres/pgpass")))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));

            long postmaster = TestServer.postmasterOf(first.dataDirectory()).pid();
            assertThat(TestServer.postmasterOf(start(Map.of()).dataDirectory()).pid())
                    .isEqualTo(postmaster);

            try (PrivateServer retuned = start(Map.of("autovacuum_naptime", "7s", "cluster_name", "it's \\ #1"))) {
                assertThat(
                                new TestDatabase(retuned.address())
                                        .text(
                                                "SELECT current_setting('autovacuum_naptime') || current_setting('cluster_name')"))
                        .isEqualTo("7sit's \\ #1");
            }
            assertThat(PrivateServer.running(dataDir.resolve("postgres"))).isEmpty();
        }
    }

    @Test
    void whatKeepsItFromStartingIsNamed() throws InterruptedException {
        Map.of(
                        Map.of("max_wal_sze", "1GB"), "unrecognized configuration parameter \"max_wal_sze\".",
                        Map.of("work_mem", "lots"), "invalid value for parameter \"work_mem\"",
                        Map.of("shared_preload_libraries", "absent"), "absent")
                .forEach((settings, expected) -> assertThatThrownBy(() -> start(settings))
                        .isInstanceOf(SoakException.class)
                        .hasMessageContaining(expected));
        assertThatThrownBy(() -> PrivateServer.start(
                        dataDir.resolve("postgres"), closed.toString(), new ServerTuning(false, 1, Map.of())))
                .hasMessageContaining("does not hold postgres");
        try (PrivateServer mended = start(Map.of())) {
            assertThat(new TestDatabase(mended.address()).number("SELECT 1")).isEqualTo(1);
        }
    }
}
