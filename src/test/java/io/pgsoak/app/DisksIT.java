package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.testing.LongInCi;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.Shell;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Small real disks that a load would fill. pgsoak has no more right to the server's directories than its service does. */
class DisksIT {
    private static final List<String> UNPRIVILEGED =
            List.of("setpriv", "--inh-caps=-all", "--bounding-set=-dac_override,-dac_read_search");

    private static final String TABLE = "CREATE TABLE wide (t text) %s; ALTER TABLE wide ALTER t SET STORAGE EXTERNAL;";

    private static final String GROW = "INSERT INTO wide VALUES (repeat('x', 100000));";

    @TempDir
    Path directory;

    private Path disk;

    @BeforeEach
    void mount() throws Exception {
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
        disk = Files.createDirectory(directory.resolve("small disk"));
        assumeTrue(
                Shell.run(directory, "mount", "-t", "tmpfs", "-o", "size=200m,mode=755", "small", disk.toString())
                                .status()
                        == 0,
                "This needs the right to mount");
    }

    @AfterEach
    void unmount() throws Exception {
        Shell.run(directory, "umount", disk.toString());
    }

    @Test
    @LongInCi
    void aTablespaceIsGuardedInTheRunAndWhileDataIsLoaded() throws Exception {
        try (TestServer server = new TestServer(null, Map.of())) {
            TestDatabase database = server.database("postgres");
            Path location = server.own(server.own(disk.resolve("closed")).resolve("space"));
            database.execute("CREATE TABLESPACE small LOCATION '" + location + "'");

            // The set-up lasts until the guard has seen the tables move from a large disk to a small one, which is no
            // fall.
            JsonNode summary = run(
                            database, TABLE.formatted("TABLESPACE small") + "COMMIT; SELECT pg_sleep(2.5);", GROW)
                    .json(1);

            assertThat(summary.get("remark").asText()).contains("the target's disk has only");
            assertThat(disk.toFile().getUsableSpace()).isBetween(30L << 20, 150L << 20);

            database.execute("DROP SCHEMA pgsoak CASCADE", "CHECKPOINT");
            Pgsoak loading = run(
                    database,
                    TABLE.formatted("TABLESPACE small") + "COMMIT; " + (GROW + "SELECT pg_sleep(0.01);").repeat(3000),
                    GROW);
            assertThat(loading.exitStatus()).isEqualTo(3);
            assertThat(loading.err()).contains("Loading was stopped").doesNotContain("No space");
        }
    }

    @Test
    @LongInCi
    void aWalDiskBehindAClosedDirectoryIsFound() throws Exception {
        try (TestServer server = new TestServer(null, Map.of())) {
            server.moveWalInto(disk);

            JsonNode summary =
                    run(server.database("postgres"), TABLE.formatted(""), GROW).json(1);

            assertThat(summary.get("remark").asText()).contains("the target's disk has only");
            assertThat(server.log()).doesNotContain("PANIC");
        }
    }

    @Test
    @LongInCi
    void withoutPgMonitorTheWalStillCountsAgainstTheCapacity() throws Exception {
        try (TestServer server = new TestServer(null, Map.of())) {
            server.moveWalInto(disk);
            TestDatabase role = server.database("postgres").asNewRole("");
            server.database("postgres")
                    .execute("GRANT CREATE ON DATABASE postgres TO "
                            + role.address().user());

            JsonNode summary = run(
                            role,
                            "CREATE TABLE narrow ();",
                            "SELECT pg_logical_emit_message(true, 'x', repeat('x', 100000));",
                            "--set=target.diskCapacity=200MB")
                    .json(1);

            assertThat(summary.get("remark").asText()).contains("the target's disk has only");
            assertThat(server.log()).doesNotContain("PANIC");
        }
    }

    private Pgsoak run(TestDatabase database, String setUp, String script, String... more) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                "run",
                "--json",
                "--port=0",
                "--url=" + database.url(),
                "--workload=pgbench",
                "--rate=80",
                "--duration=10m",
                "--set=sampling.interval=1s",
                "--set=guard.minFree=48MB",
                "--set=guard.patience=1s",
                "--set=workload.setup=" + Files.writeString(directory.resolve("setup.sql"), setUp),
                "--set=workload.script=" + Files.writeString(directory.resolve("script.sql"), script)));
        arguments.addAll(List.of(more));
        return new Pgsoak(directory, Map.of(), UNPRIVILEGED, arguments.toArray(String[]::new));
    }
}
