package io.pgsoak.run.doctor;

import static io.pgsoak.run.doctor.CheckResult.Status.BLOCKER;
import static io.pgsoak.run.doctor.CheckResult.Status.OK;
import static io.pgsoak.run.doctor.CheckResult.Status.UNKNOWN;
import static io.pgsoak.run.doctor.CheckResult.Status.WARNING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pgsoak.config.Config;
import io.pgsoak.load.Workloads;
import io.pgsoak.model.SoakException;
import io.pgsoak.run.SoakRun;
import io.pgsoak.run.control.Controls;
import io.pgsoak.run.control.StopSignal;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.store.Store;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each check meets its condition, and then its absence. The host's files are under a directory of the test's. */
class DoctorTest {
    private static TestServer server;
    private static TestDatabase empty;

    @TempDir
    Path root;

    private int cores = 64;
    private Clock clock = Clock.systemUTC();

    @BeforeAll
    static void start() throws IOException, InterruptedException {
        // Its own, since other tests' sessions would count as use and take connections.
        server = new TestServer(null, Map.of("max_connections", "40", "shared_buffers", "128MB"));
        empty = server.emptyDatabase();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void aFitTargetPassesAndIsNotChanged() {
        String before =
                empty.text("SELECT (SELECT count(*) FROM pg_class) || ' ' || (SELECT count(*) FROM pg_namespace)");
        DoctorReport doctorReport = doctorReport(empty);
        assertThat(doctorReport.fit()).isTrue();
        assertThat(doctorReport.checks())
                .extracting(DoctorReport.Line::name)
                .hasSize(18)
                .doesNotHaveDuplicates();
        assertThat(doctorReport.with(UNKNOWN))
                .extracting(DoctorReport.Line::name)
                .containsExactly("ulimit", "memory", "governor");
        assertThat(doctorReport.with(WARNING)).isNotEmpty().allMatch(line -> line.fix() != null);
        assertThat(empty.text("SELECT (SELECT count(*) FROM pg_class) || ' ' || (SELECT count(*) FROM pg_namespace)"))
                .isEqualTo(before);
        Doctor.admit(doctorReport, false, new HashSet<>());
    }

    @Test
    void dataThatAgeingMakesLargerThanTheCacheIsNotSaidToFitIt() {
        List<String> small = List.of("workload.warehouses=1", "workload.growth=standard", "workload.rate=20");
        assertThat(doctorReport(empty, small.toArray(String[]::new)).render()).contains(" fits in ");
        assertThat(doctorReport(
                                empty,
                                Stream.concat(small.stream(), Stream.of("workload.age=30d"))
                                        .toArray(String[]::new))
                        .render())
                .doesNotContain(" fits in ")
                .contains("GB) is larger than");
    }

    @Test
    void aBlockerRefusesOnlyAFreshRun() {
        DoctorReport doctorReport = doctorReport(empty, "workload.clients=100");
        assertThat(doctorReport.render())
                .contains("BLOCKER  connections", "Fix: Use fewer clients", "cannot work: 1 blocker.");
        assertThatThrownBy(() -> Doctor.admit(doctorReport, false, new HashSet<>()))
                .isInstanceOfSatisfying(
                        SoakException.class, e -> assertThat(e.kind()).isEqualTo(SoakException.Kind.UNABLE))
                .hasMessageContaining("max_connections");
        Doctor.admit(doctorReport, true, new HashSet<>());
    }

    @Test
    void aSoakThatCannotWorkIsRefusedBeforeAnythingIsLoaded() {
        DataDir dataDir = new DataDir(root.toString());
        Store store = Store.open(dataDir.history());
        SoakRun soak = SoakRun.fresh(
                config("target.url=" + empty.url(), "workload.clients=100"),
                new SoakRun.Context(
                        dataDir,
                        store,
                        new StopSignal(),
                        SoakRun.OnStop.END,
                        new Controls(),
                        (stage, done) -> {},
                        List.of()));
        assertThatThrownBy(() -> soak.execute(() -> {})).hasMessageContaining("The run needs up to");
        assertThat(empty.number("SELECT count(*) FROM pg_namespace WHERE nspname = 'pgsoak'"))
                .isZero();
        assertThat(store.runs(1)).isEmpty();
    }

    @Test
    void whatCannotBeCheckedFailsNothing() throws IOException {
        write("proc/self/limits", "Max open files many\nMax processes few\n");
        DoctorReport doctorReport = doctorReport(server.database("absent"));
        assertThat(doctorReport.fit()).isTrue();
        assertThat(doctorReport.with(UNKNOWN))
                .extracting(DoctorReport.Line::name)
                .contains("privileges", "connections", "ulimit");
        assertThat(doctorReport.checks().get(0).text()).contains("does not exist");
    }

    @Test
    void writable() {
        TestDatabase reader = empty.asNewRole("");
        expect(TargetChecks::writable, reader, OK, "accepts writes");
        empty.execute("ALTER ROLE " + reader.address().user() + " SET default_transaction_read_only = on");
        expect(TargetChecks::writable, reader, BLOCKER, "read-only");
        expect(TargetChecks::writable, reader, OK, "watching", "workload.type=none");
    }

    @Test
    void privileges() {
        TestDatabase database = server.emptyDatabase();
        TestDatabase user = database.asNewRole("");
        String role = user.address().user();
        expect(TargetChecks::privileges, user, BLOCKER, "GRANT CREATE ON DATABASE");
        expect(TargetChecks::privileges, user, WARNING, "GRANT pg_monitor", "workload.type=none");
        database.execute("GRANT pg_monitor TO " + role, "CREATE SCHEMA pgsoak");
        expect(TargetChecks::privileges, user, BLOCKER, "GRANT USAGE, CREATE ON SCHEMA pgsoak");
        database.execute("GRANT USAGE, CREATE ON SCHEMA pgsoak TO " + role);
        expect(TargetChecks::privileges, user, OK, role);
        database.execute("REVOKE USAGE ON LANGUAGE plpgsql FROM PUBLIC");
        expect(TargetChecks::privileges, user, BLOCKER, "plpgsql");
        database.execute("CREATE TABLE pgsoak.stock ()", "COMMENT ON TABLE pgsoak.stock IS 'Created by pgsoak'");
        expect(TargetChecks::privileges, user, BLOCKER, "pgsoak.stock");
        database.execute("GRANT ALL ON ALL TABLES IN SCHEMA pgsoak TO " + role);
        expect(TargetChecks::privileges, user, OK, role);
        database.execute(
                "CREATE TABLE pgsoak.orders (i int) PARTITION BY HASH (i)",
                "COMMENT ON TABLE pgsoak.orders IS 'Created by pgsoak'");
        for (String table : List.of("pgsoak.stock", "pgsoak.orders")) {
            for (String privilege : List.of("SELECT", "INSERT", "UPDATE", "DELETE")) {
                database.execute(
                        "GRANT ALL ON ALL TABLES IN SCHEMA pgsoak TO " + role,
                        "REVOKE " + privilege + " ON " + table + " FROM " + role);
                expect(TargetChecks::privileges, user, BLOCKER, table);
            }
        }
    }

    @Test
    void connections() throws SQLException {
        DoctorCheck check = TargetChecks::freeConnections;
        expect(check, empty, OK, "9 clients, 2 for upkeep", "workload.clients=9");
        expect(check, empty, WARNING, "max_connections", "workload.clients=35");
        expect(check, empty.asNewRole(""), BLOCKER, "may have 37", "workload.clients=35");
        TestDatabase limited = empty.asNewRole("CONNECTION LIMIT 7");
        try (Connection held = limited.database().connect("load")) {
            expect(check, limited, WARNING, "the role's connection limit");
            held.setClientInfo("ApplicationName", "shop");
            expect(check, limited, BLOCKER, "ALTER ROLE");
        }
        TestDatabase small = server.emptyDatabase();
        small.execute("ALTER DATABASE " + small.address().database() + " CONNECTION LIMIT 3");
        expect(check, small.asNewRole(""), BLOCKER, "ALTER DATABASE");
    }

    @ParameterizedTest
    @CsvSource({
        "1048576, unlimited, OK, enough",
        "128, 4096, WARNING, ulimit -n",
        "24, 4096, BLOCKER, ulimit -n",
        "1024, 100, WARNING, ulimit -u"
    })
    void ulimit(String files, String processes, CheckResult.Status status, String words) throws IOException {
        write("proc/self/limits", """
                Limit                     Soft Limit           Hard Limit           Units
                Max cpu time              unlimited            unlimited            seconds
                Max processes             %-20s unlimited            processes
                Max open files            %-20s 1048576              files
                """.formatted(processes, files));
        expect(MachineChecks::ulimit, empty, status, words);
    }

    @Test
    void targetDisk() {
        DoctorCheck check = new TargetDisk();
        expect(check, empty, OK, "pg_wal may grow", "target.diskCapacity=100GB", "workload.duration=30d");
        // The disk that is seen is smaller.
        expect(
                check,
                empty,
                WARNING,
                "free",
                "target.diskCapacity=1000TB",
                "workload.growth=standard",
                "workload.rate=1000000",
                "workload.duration=10d");
        expect(
                check,
                empty,
                WARNING,
                "steady",
                "target.diskCapacity=100GB",
                "workload.duration=30d",
                "workload.growth=standard");
        expect(
                check,
                empty,
                OK,
                "In 2m8s at a guessed 2,000 tps",
                "target.diskCapacity=100GB",
                "workload.transactions=256000",
                "workload.growth=standard");
        expect(check, empty, OK, "shows only in the run", "target.diskCapacity=100GB", "workload.type=pgbench");
        expect(check, empty, BLOCKER, "the data alone", "target.diskCapacity=100MB");
        expect(check, empty, OK, "free", "workload.warehouses=1", "workload.duration=1s");
        expect(
                check,
                empty,
                WARNING,
                "free",
                "workload.rate=100000000",
                "workload.duration=3650d",
                "workload.growth=standard");
        TestDatabase blind = empty.asNewRole("");
        expect(check, blind, UNKNOWN, "target.diskCapacity", "workload.duration=15m");
        expect(check, blind, BLOCKER, "could fill it", "workload.duration=16m");
        expect(check, blind, BLOCKER, "could fill it", "workload.duration=forever");
        expect(check, blind, BLOCKER, "could fill it", "workload.transactions=1000", "workload.rate=1");
        expect(check, blind, OK, "unlimited", "workload.duration=16m", "target.diskCapacity=unlimited");
        expect(check, blind, OK, "free", "workload.duration=16m", "target.diskCapacity=100GB");
        expect(check, blind, UNKNOWN, "target.diskCapacity", "workload.duration=16m", "workload.type=none");
    }

    @Test
    void ownDisk() throws IOException {
        expect(new OwnDisk(), empty, OK, "10m of history");
        expect(new OwnDisk(), empty, OK, "1m of history", "workload.transactions=6000", "workload.rate=100");
        assumeTrue(Host.diskOf(root).getUsableSpace() < 2e12, "the disk holds ten years of seconds");
        expect(
                new OwnDisk(),
                empty,
                WARNING,
                "store.keepSeconds",
                "workload.duration=3650d",
                "sampling.interval=1s",
                "store.keepSeconds=forever",
                "store.keepMinutes=forever");
        // A file system with no room at all.
        expect(new OwnDisk(), empty, BLOCKER, "free", "dataDir=/proc/pgsoak");
        expect(new OwnDisk(), empty, BLOCKER, "guard.minFree", "guard.minFree=900TB");
    }

    @Test
    void fsync() throws Exception {
        expect(new FsyncLatency(), empty, WARNING, "fsync off");
        empty.execute(
                "ALTER SYSTEM SET fsync = on", "ALTER SYSTEM SET track_wal_io_timing = on", "SELECT pg_reload_conf()");
        try {
            Await.until("the reload", () -> empty.text("SHOW fsync").equals("on"));
            // No disk can be made slow, so the limit is moved to either side of what it takes.
            expect(new FsyncLatency(0), empty, WARNING, "of the server's disk takes");
            expect(new FsyncLatency(1e9), empty, OK, "of the server's disk takes");
            assertThat(root).isEmptyDirectory();
            Await.until("a timed sync", () -> {
                empty.execute("CREATE TABLE t ()", "DROP TABLE t");
                return checkResult(new FsyncLatency(0), empty, "dataDir=/proc")
                        .text()
                        .contains("the server's own timing");
            });
        } finally {
            empty.execute("ALTER SYSTEM RESET ALL", "SELECT pg_reload_conf()");
            Await.until("the reload", () -> empty.text("SHOW fsync").equals("off"));
        }
    }

    @Test
    void clock() {
        expect(TargetChecks::clockSkew, empty, OK, "agrees");
        clock = Clock.offset(Clock.systemUTC(), Duration.ofMinutes(5));
        expect(TargetChecks::clockSkew, empty, WARNING, "behind");
        clock = Clock.offset(Clock.systemUTC(), Duration.ofMinutes(-5));
        expect(TargetChecks::clockSkew, empty, WARNING, "ahead");
    }

    @Test
    void cores() throws IOException {
        cores = 4;
        write("proc/loadavg", "0.31 5.20 9.10 1/234 5678\n");
        expect(SizingChecks::busyThreads, empty, OK, "has a core");
        expect(SizingChecks::busyThreads, empty, WARNING, "--clients 4", "workload.clients=8");
        expect(SizingChecks::busyThreads, empty, OK, "busy", "workload.clients=8", "workload.rate=100");
        write("proc/loadavg", "7.50 5.20 1.10 9/234 5678\n");
        expect(SizingChecks::busyThreads, empty, WARNING, "already has");
    }

    @Test
    void memory() throws IOException {
        expect(SizingChecks::fitsInMemory, empty, WARNING, "shared_buffers", "workload.warehouses=1");
        write("proc/meminfo", "MemTotal:        1000000 kB\nMemFree:          200000 kB\n");
        expect(SizingChecks::fitsInMemory, empty, WARNING, "--warehouses 21");
        expect(SizingChecks::fitsInMemory, empty, OK, "larger", "workload.warehouses=21");
    }

    @Test
    void heap() {
        DoctorCheck check = context -> MachineChecks.heap(context, 512 << 20);
        expect(check, empty, OK, "512 MB", "workload.clients=5000");
        expect(check, empty, WARNING, "JAVA_OPTS=-Xmx1g", "workload.clients=9000");
    }

    @Test
    void warehouses() {
        expect(SizingChecks::fewWarehouses, empty, OK, "8 clients", "workload.clients=8");
        expect(SizingChecks::fewWarehouses, empty, WARNING, "--warehouses 3", "workload.clients=9");
    }

    @Test
    void removeIpc() throws IOException {
        DoctorCheck check = new RemoveIpc();
        String status = "proc/" + server.postmaster().pid() + "/status";
        write(status, "Name:\tpostgres\nUid:\t1000\t1000\t1000\t1000\n");
        write("etc/passwd", "root:x:0:0:root:/root:/bin/bash\nada:x:1000:1000::/home/ada:/bin/bash\n");
        write("etc/systemd/logind.conf", "[Login]\n#RemoveIPC=no\n");
        expect(check, empty, OK, "does not run");
        write("run/systemd/seats/seat0", "");
        expect(check, empty, WARNING, "enable-linger ada");
        write("usr/lib/systemd/logind.conf.d/10-vendor.conf", "[Login]\nRemoveIPC=no\n");
        expect(check, empty, OK, "RemoveIPC off");
        write("etc/systemd/logind.conf.d/10-vendor.conf", "[Login]\nRemoveIPC = yes\n");
        expect(check, empty, WARNING, "ada");
        write("var/lib/systemd/linger/ada", "");
        expect(check, empty, OK, "lingers");
        write(status, "Uid:\t105\t105\t105\t105\n");
        expect(check, empty, OK, "system user");
    }

    @Test
    void governor() throws IOException {
        write("sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "performance\n");
        write("sys/devices/system/cpu/online", "0-1\n");
        expect(MachineChecks::cpuGovernor, empty, OK, "performance");
        write("sys/devices/system/cpu/cpu1/cpufreq/scaling_governor", "powersave\n");
        expect(MachineChecks::cpuGovernor, empty, WARNING, "is powersave");
    }

    @Test
    void realUse() throws Exception {
        TestDatabase database = server.emptyDatabase();
        database.execute(
                "CREATE TABLE ours AS SELECT 1", "COMMENT ON TABLE ours IS 'Created by pgsoak'", "ANALYZE ours");
        // A session of another test may still be ending.
        Await.until("no use", () -> checkResult(TargetChecks::realUse, database).status() == OK);
        try (Connection shop = database.database().connect("test")) {
            shop.setClientInfo("ApplicationName", "shop");
            expect(
                    TargetChecks::realUse,
                    database,
                    WARNING,
                    "shop in " + database.address().database());
        }
        database.execute("CREATE TABLE invoices AS SELECT 1", "ANALYZE invoices");
        expect(TargetChecks::realUse, database, WARNING, "public.invoices");
        expect(TargetChecks::realUse, database, OK, "Watching", "workload.type=none");
    }

    private void expect(
            DoctorCheck check, TestDatabase database, CheckResult.Status status, String words, String... assignments) {
        CheckResult checkResult = checkResult(check, database, assignments);
        assertThat(checkResult.status()).as(checkResult.toString()).isEqualTo(status);
        assertThat(checkResult.text() + " " + checkResult.fix()).contains(words);
    }

    private CheckResult checkResult(DoctorCheck check, TestDatabase database, String... assignments) {
        Config config = config(assignments);
        try (CheckContext context = new CheckContext(
                config,
                RunRequirements.of(config, Workloads.of(config)),
                database.database(),
                new Host(root, cores, clock))) {
            return Doctor.checkResult(check, context);
        }
    }

    private DoctorReport doctorReport(TestDatabase database, String... assignments) {
        Config config = config(assignments);
        return Doctor.examine(config, Workloads.of(config), database.database(), new Host(root, cores, clock));
    }

    private Config config(String... assignments) {
        return Configs.of(Stream.concat(Stream.of("dataDir=" + root), Stream.of(assignments))
                .toArray(String[]::new));
    }

    private void write(String path, String text) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), text);
    }
}
