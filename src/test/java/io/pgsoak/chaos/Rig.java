package io.pgsoak.chaos;

import static com.google.common.base.Preconditions.checkState;

import io.pgsoak.server.PrivateServer;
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
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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
        daemon = Pgsoak.start(directory, SERVER).awaitLog(" begins: ");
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
        daemon = Pgsoak.start(directory, SERVER);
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

    void order(String order) throws Exception {
        daemon.order(directory, order);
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
