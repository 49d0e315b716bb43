package io.pgsoak.run.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.pgsoak.model.SoakException;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.server.PrivateServer;
import io.pgsoak.postgres.server.ServerFiles;
import io.pgsoak.postgres.server.ServerTuning;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each fault shows in the server's own views while it is injected, and neither before nor after. */
@Tag("long")
class FaultsTest {
    private static final String CHURNED = "relname = '" + BackgroundLoad.CHURNED + "'";

    @TempDir
    static Path directory;

    private static String binDir;

    @BeforeAll
    static void createTemplate() throws InterruptedException {
        try (PrivateServer server = PrivateServer.start(
                directory.resolve("template"), null, new ServerTuning(false, 0, Map.of("fsync", "off")))) {
            binDir = server.installation().binDir().toString();
            new TestDatabase(server.address()).execute("CREATE TABLE busiest (i int)");
        }
    }

    @AfterAll
    static void removeTemplate() throws InterruptedException {
        ServerFiles.remove(directory.resolve("template"));
    }

    private static ThrowawayServer sandbox(Fault fault) throws InterruptedException {
        Map<String, String> settings =
                new HashMap<>(Map.of("fsync", "off", "shared_buffers", "32MB", "autovacuum_naptime", "1s"));
        settings.putAll(fault.settings());
        return new ThrowawayServer(directory.resolve("template"), directory.resolve("server"), binDir, settings);
    }

    private static FaultTarget stage(ThrowawayServer sandbox) {
        return new FaultTarget(new Database(sandbox.server().address()), "public", "busiest", sandbox);
    }

    static Stream<Arguments> faults() {
        String idle = "pg_stat_activity WHERE state = 'idle in transaction' AND ";
        return Stream.of(
                shown(Faults.HELD_SNAPSHOT, idle + "age(backend_xmin) > 0"),
                shown(VacuumFaults.preparedTransaction(), "pg_prepared_xacts"),
                shown(
                        ReplicationFaults.abandonedStandby(),
                        "pg_replication_slots WHERE NOT active AND xmin IS NOT NULL"),
                shown(ReplicationFaults.standbyFeedback(), "pg_stat_replication WHERE age(backend_xmin) > 8"),
                shown(Faults.AUTOVACUUM_OFF, "pg_settings WHERE name = 'autovacuum' AND setting = 'off'"),
                shown(
                        Faults.TABLE_AUTOVACUUM_OFF,
                        "pg_class WHERE " + CHURNED + " AND 'autovacuum_enabled=off' = ANY (reloptions)"),
                shown(
                        Faults.COST_THROTTLING,
                        "pg_settings WHERE name = 'autovacuum_vacuum_cost_limit' AND setting = '10'"),
                shown(
                        VacuumFaults.busyWorkers(),
                        "pg_stat_progress_vacuum JOIN pg_stat_activity USING (pid) WHERE relid = 'documents'::regclass AND xact_start < now() - interval '1s'"),
                shown(
                        Faults.CONFLICTING_LOCK,
                        idle
                                + "backend_xmin IS NULL AND backend_xid IS NULL AND pid IN (SELECT pid FROM pg_locks WHERE mode = 'ShareUpdateExclusiveLock')"),
                shown(
                        Faults.HIGH_THRESHOLD,
                        "pg_class WHERE " + CHURNED + " AND 'autovacuum_vacuum_scale_factor=50' = ANY (reloptions)"),
                shown(Faults.LONG_NAPTIME, "pg_settings WHERE name = 'autovacuum_naptime' AND setting = '3600'"),
                shown(
                        ReplicationFaults.unreadSlot(),
                        "pg_replication_slots WHERE pg_current_wal_lsn() - restart_lsn > 1e6"),
                shown(
                        Faults.FAILING_ARCHIVER,
                        "pg_stat_archiver WHERE last_failed_time > coalesce(last_archived_time, '-infinity')"),
                shown(Faults.SMALL_WAL, "pg_settings WHERE name = 'max_wal_size' AND setting = '32'"),
                shown(
                        Faults.BLOCKING_LOCK,
                        "pg_locks WHERE relation = 'busiest'::regclass AND mode = 'AccessExclusiveLock'"),
                shown(Faults.IDLE_TRANSACTION, idle + "backend_xmin IS NULL AND backend_xid IS NULL"),
                shown(
                        ReplicationFaults.liveLogicalSlot(),
                        "pg_replication_slots WHERE slot_type = 'logical' AND xmin IS NULL"));
    }

    private static Arguments shown(Fault fault, String where) {
        return Arguments.argumentSet(fault.getClass().getSimpleName(), fault, "SELECT count(*) FROM " + where);
    }

    @ParameterizedTest
    @MethodSource("faults")
    void showsAndIsUndone(Fault fault, String signs) throws Exception {
        try (ThrowawayServer sandbox = sandbox(fault);
                FaultTarget target = stage(sandbox)) {
            Fault.Injection injection = fault.prepare(target);
            Await.until("all is well", () -> target.number(signs) == 0);

            Fault.Undo undo = injection.inject();
            Await.until("the fault shows", () -> target.number(signs) == 1);

            undo.undo();
            Await.until("the fault is gone", () -> target.number(signs) == 0);
            target.requireRunning();
        }
        try (Stream<Path> left = Files.list(directory)) {
            assertThat(left).containsExactly(directory.resolve("template"));
        }
    }

    static Stream<Fault> stalls() {
        return Stream.of(ReplicationFaults.stalledStandby(), Faults.frozenServer());
    }

    @ParameterizedTest
    @MethodSource("stalls")
    void holdsUpCommitsUntilItIsUndone(Fault fault) throws Exception {
        try (ThrowawayServer sandbox = sandbox(fault);
                FaultTarget target = stage(sandbox);
                FaultSession client =
                        new FaultSession(new Database(sandbox.server().address()))) {
            Fault.Undo undo = fault.prepare(target).inject();
            CompletableFuture<Void> commit =
                    CompletableFuture.runAsync(() -> client.execute("INSERT INTO busiest VALUES (1)"));
            Thread.sleep(500);
            assertThat(commit).isNotDone();

            undo.undo();
            assertThat(commit).succeedsWithin(Duration.ofMinutes(1));
        }
    }

    @Test
    void hogsRunUntilTheyAreUndone() throws Exception {
        Fault fault = Faults.cpuHog();
        try (ThrowawayServer sandbox = sandbox(fault);
                FaultTarget target = stage(sandbox)) {
            Set<ProcessHandle> before = ProcessHandle.current().children().collect(Collectors.toSet());
            Fault.Undo undo = fault.prepare(target).inject();
            List<ProcessHandle> hogs = ProcessHandle.current()
                    .children()
                    .filter(child -> !before.contains(child))
                    .toList();
            assertThat(hogs).hasSizeGreaterThan(Runtime.getRuntime().availableProcessors());
            Await.until(
                    "each has been busy",
                    () -> hogs.stream()
                            .allMatch(hog ->
                                    hog.info().totalCpuDuration().orElseThrow().toMillis() > 50));

            undo.undo();
            assertThat(hogs).noneMatch(ProcessHandle::isAlive);
        }
    }

    @Test
    void backgroundLoadThatFailsIsReported() throws Exception {
        try (ThrowawayServer sandbox = sandbox(Faults.NOTHING);
                FaultTarget target = stage(sandbox)) {
            target.execute("DROP TABLE " + BackgroundLoad.churn(target));
            Await.until("the failure is known", () -> catchThrowable(target::requireRunning) != null);
            assertThatThrownBy(target::requireRunning)
                    .isInstanceOf(SoakException.class)
                    .hasMessageContaining("does not exist");
        }
    }
}
