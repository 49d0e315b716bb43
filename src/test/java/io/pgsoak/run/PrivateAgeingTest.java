package io.pgsoak.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pgsoak.config.Config;
import io.pgsoak.model.Aged;
import io.pgsoak.model.MemoryLimit;
import io.pgsoak.os.MemoryCgroup;
import io.pgsoak.postgres.server.PrivateServer;
import io.pgsoak.report.Summary;
import io.pgsoak.report.SummaryCodec;
import io.pgsoak.report.text.SummaryText;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What only the private server can be given: old ids, and less memory. */
class PrivateAgeingTest {
    private static final String SETTING = "target.managed.settings.";

    @TempDir
    Path directory;

    @AfterEach
    void deleteServer() throws IOException {
        TestServer.deleteServerIn(directory);
    }

    private Target open(Config config) throws InterruptedException {
        return Target.open(config, new DataDir(directory.toString()), false);
    }

    @ParameterizedTest
    @MethodSource("io.pgsoak.testing.TestServer#versions")
    void skippedIdsBringTheRealFreezeAndLoseNothing(String version) throws Exception {
        List<String> keys = new ArrayList<>(List.of(SETTING + "fsync=off", SETTING + "autovacuum_naptime=1s"));
        String binDir = TestServer.binDirOf(version);
        if (binDir != null) {
            keys.add("target.managed.binDir=" + binDir);
        }
        Config config = Configs.of(keys.toArray(String[]::new));
        String multixact = "BEGIN; SELECT FROM t FOR SHARE; SAVEPOINT s; UPDATE t SET n = n + 1; COMMIT";
        try (Target target = open(config)) {
            TestDatabase database = new TestDatabase(target.database().address());
            database.execute(
                    "CREATE TABLE t WITH (autovacuum_enabled = off) AS SELECT 0 AS n FROM generate_series(1, 100)",
                    multixact);
            Aged.Ids owed = new Aged.Ids(5_000_000_000L, 5_000_000_000L, null, "");
            Aged aged = new Aged(3_000_000_000L, 1, 0, 1, 1, 0, 0, List.of(), owed, List.of(), List.of());

            assertThat(new IdAgeing(config, target, (stage, done) -> {})
                            .age(aged)
                            .text())
                    .contains("pg_resetwal", "vacuums are due");
            String ages = " FROM pg_class WHERE relname = 't'";
            assertThat(database.number("SELECT age(relfrozenxid)" + ages)).isBetween(199_999_900L, 200_000_000L);
            assertThat(database.number("SELECT mxid_age(relminmxid)" + ages)).isBetween(399_999_900L, 400_000_000L);
            for (int i = 0; i < 30; i++) {
                database.execute(multixact);
            }
            Await.until("the table is frozen", () -> database.number("SELECT age(relfrozenxid)" + ages) < 100_000_000);
            database.execute("VACUUM FREEZE", "CHECKPOINT", multixact);
            assertThat(database.number("SELECT sum(n) FROM t")).isEqualTo(3200);
        }
    }

    @Test
    void theSummarySaysWhatWasAgedAndAResumedRunDoesNotAgeAgain() throws Exception {
        String[] keys = {
            "workload.type=pgbench",
            "workload.scale=1",
            "workload.age=1h",
            "workload.ageReplay=1s",
            SETTING + "fsync=off"
        };
        Aged aged;
        try (LiveSoak soak = new LiveSoak(directory, keys)) {
            aged = soak.awaitSeconds(1).summary().aged();
        }
        try (LiveSoak soak = new LiveSoak(directory, keys)) {
            soak.awaitSeconds(1);
            TestDatabase database = new TestDatabase(
                    PrivateServer.running(directory.resolve("postgres")).orElseThrow());
            assertThat(database.number("SELECT count(*) FROM pgsoak.pgbench_history"))
                    .isBetween(170_000L, 200_000L);
            assertThat(database.number("SELECT txid_current()")).isBetween(170_000L, 250_000L);
            Summary summary = soak.end();

            assertThat(summary.aged()).isEqualTo(aged);
            assertThat(SummaryCodec.decode(SummaryCodec.encode(summary)).aged()).isEqualTo(aged);
            assertThat(SummaryText.render(summary)).contains("Aged by       1h at 50 tps", "pg_resetwal", "leaks");
        }
    }

    @Test
    void theServerIsHeldToItsMemoryInAChildCgroupThatGoesWithIt() throws Exception {
        try (MemoryCgroup possible =
                MemoryCgroup.create("pgsoak-test-" + ProcessHandle.current().pid(), 1 << 30)) {
            assertThat(possible.launcher()).isNotEmpty();
        } catch (IOException e) {
            assumeTrue(false, "No cgroup can be made here: " + e);
        }
        String memory = "target.managed.memory=256MB";
        assertThatThrownBy(() -> open(Configs.of(memory, SETTING + "shared_buffers=200MB")))
                .hasMessageContaining("over three quarters of target.managed.memory");
        Path cgroup;
        try (Target target = open(Configs.of(memory))) {
            PrivateServer server = target.privateServer().orElseThrow();
            cgroup = MemoryCgroup.directoryOf(server.postmaster().pid()).orElseThrow();
            Path limit =
                    cgroup.resolve(Files.exists(cgroup.resolve("memory.max")) ? "memory.max" : "memory.limit_in_bytes");

            assertThat(limit).hasContent(Long.toString(256L << 20));
            assertThat(MemoryCgroup.directoryOf(ProcessHandle.current().pid())
                            .orElseThrow()
                            .toString())
                    .isIn(
                            cgroup.getParent().toString(),
                            cgroup.resolveSibling("pgsoak-itself").toString());
            assertThat(server.memoryLimit()).contains(new MemoryLimit(256L << 20, MemoryLimit.CGROUP));
            assertThat(new TestDatabase(server.address()).text("SHOW shared_buffers"))
                    .isEqualTo("64MB");
        }
        assertThat(cgroup).doesNotExist();
    }

    @Test
    void onlyThePrivateServersMemoryIsLimited() {
        assertThatThrownBy(() -> Configs.of("target.managed.memory=1GB", "target.url=postgres://me@127.0.0.1/db"))
                .hasMessageContaining("target.managed.memory is for the private server");
    }
}
