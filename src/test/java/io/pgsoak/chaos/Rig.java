package io.pgsoak.chaos;

import static com.google.common.base.Preconditions.checkState;

import io.pgsoak.postgres.server.PrivateServer;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.Shell;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.JdbiException;

/** A daemon with its private server, each on a small disk of its own. It must have a network and mounts to itself. */
final class Rig implements AutoCloseable {
    private static final String[] SERVER = {
        "server",
        "--port=0",
        "--warehouses=1",
        "--rate=100",
        "--duration=forever",
        "--set=sampling.interval=1s",
        "--set=sampling.sliceInterval=5s",
        "--set=guard.minFree=16MB",
        "--set=guard.patience=10m",
        "--set=store.keepSeconds=1d",
        "--set=schedule=[{sql: ALTER TABLE item SET (autovacuum_enabled = off), undo: ALTER TABLE item RESET (autovacuum_enabled), for: 4s, every: 6s}]",
        "--set=target.managed.settings.shared_buffers=128MB",
        "--set=target.managed.settings.max_wal_size=128MB",
        "--set=target.managed.settings.autovacuum_naptime=5s"
    };
    private static final Pattern TRANSACTIONS = Pattern.compile("(?m)^pgsoak_throughput_tps (\\S+)");

    private final Path directory;
    private Pgsoak daemon;

    Rig(Path directory) throws Exception {
        checkState(
                NetworkInterface.getByInetAddress(InetAddress.getLoopbackAddress()) == null,
                "This is no new network namespace: its loopback is up.");
        this.directory = directory;
        shell("ip", "link", "set", "lo", "up");
        shell(
                "mount",
                "-t",
                "tmpfs",
                "-o",
                "size=400m,mode=755",
                "own",
                Files.createDirectory(ownDisk()).toString());
        shell(
                "mount",
                "-t",
                "tmpfs",
                "-o",
                "size=1g,mode=755",
                "target",
                Files.createDirectory(targetDisk()).toString());
        // libfaketime names its shared memory by process id, and ends any process whose name is taken. Every new
        // namespace has the same ids, and a killed process leaves its name behind.
        shell("mount", "-t", "tmpfs", "shm", "/dev/shm");
        shell("ip", "rule", "add", "pref", "100", "lookup", "local");
        shell("ip", "rule", "del", "pref", "0");
        setClock("+0");
        revive();
    }

    /** Steps the wall clock of pgsoak and its server, by an offset such as {@code +400d}. */
    void setClock(String offset) throws IOException {
        Path next = Files.writeString(directory.resolve("clock.next"), offset + "\n");
        Files.setPosixFilePermissions(next, PosixFilePermissions.fromString("rw-r--r--"));
        Files.move(next, directory.resolve("clock"), StandardCopyOption.ATOMIC_MOVE);
    }

    /**
     * Drops all packets of the connections that pgsoak has to its server now, as a firewall does that has lost its state. New
     * ones work.
     */
    ChaosFault.Undo blackHole() throws Exception {
        List<String> ports = database()
                .jdbi()
                .withHandle(handle -> handle.createQuery(
                                "SELECT client_port FROM pg_stat_activity WHERE application_name LIKE 'pgsoak %' AND application_name != 'pgsoak test'")
                        .mapTo(String.class)
                        .list());
        checkState(!ports.isEmpty());
        String rules = ports.stream()
                .flatMap(port -> Stream.of("sport " + port, "dport " + port))
                .map(match -> "rule ACTION pref 10 ipproto tcp " + match + " blackhole\n")
                .collect(Collectors.joining());
        ip(rules.replace("ACTION", "add"));
        return () -> ip(rules.replace("ACTION", "del"));
    }

    private void ip(String commands) throws Exception {
        shell(
                "ip",
                "-batch",
                Files.writeString(directory.resolve("rules"), commands).toString());
    }

    /** Whether the schedule's change is in force. */
    boolean isChanged() {
        return database()
                        .number(
                                "SELECT count(*) FROM pg_class WHERE relname = 'item' AND reloptions::text LIKE '%autovacuum_enabled%'")
                > 0;
    }

    /** Those of the loading and of the final check that are at a statement of some kind. */
    long setUpSessions(String condition) {
        try {
            return database()
                    .number("SELECT count(*) FROM pg_stat_activity WHERE application_name = 'pgsoak set-up' AND "
                            + condition);
        } catch (NoSuchElementException | JdbiException e) {
            return 0;
        }
    }

    Path ownDisk() {
        return directory.resolve("var");
    }

    Path targetDisk() {
        return ownDisk().resolve("postgres");
    }

    Pgsoak daemon() {
        return daemon;
    }

    ProcessHandle postmaster() throws IOException {
        return TestServer.postmasterOf(targetDisk().resolve("data"));
    }

    TestDatabase database() {
        return new TestDatabase(PrivateServer.running(targetDisk()).orElseThrow());
    }

    void kill() throws Exception {
        daemon.signal("KILL").exitStatus();
    }

    /** Starts the daemon again, as systemd would. */
    void revive() throws IOException {
        daemon = new Pgsoak(
                directory,
                Map.of(
                        "LD_PRELOAD", "/usr/$LIB/faketime/libfaketimeMT.so.1",
                        "FAKETIME_TIMESTAMP_FILE", directory.resolve("clock").toString(),
                        "FAKETIME_CACHE_DURATION", "1",
                        "FAKETIME_DONT_FAKE_MONOTONIC", "1",
                        "FAKETIME_FORCE_MONOTONIC_FIX", "0",
                        "NO_FAKE_STAT", "1"),
                SERVER);
    }

    /** Waits until the load is carried again. */
    void awaitWell() throws Exception {
        daemon.awaitLog("Run ");
        Await.until(
                "the load is back",
                () -> daemon.err().contains(" begins: ") || daemon.err().contains(" resumes: "));
        for (int wellSeconds = 0; wellSeconds < 3; wellSeconds++) {
            Thread.sleep(1000);
            Await.until("the load is carried", () -> {
                String metrics = daemon.get("/metrics").body();
                Matcher tps = TRANSACTIONS.matcher(metrics);
                return tps.find()
                        && Double.parseDouble(tps.group(1)) > 0
                        && metrics.contains("\npgsoak_clients_connected 4.0");
            });
        }
    }

    void command(String order) throws Exception {
        daemon.command(directory, order);
    }

    /** Takes all the room on a disk, until the returned file is deleted. */
    Path fill(Path disk) throws Exception {
        Path ballast = disk.resolve("ballast");
        Shell.run(directory, "sh", "-c", "cat /dev/zero >\"$0\"", ballast.toString());
        return ballast;
    }

    void shell(String... command) throws Exception {
        Shell.run(directory, command).succeeded();
    }

    @Override
    public void close() {
        daemon.close();
    }
}
