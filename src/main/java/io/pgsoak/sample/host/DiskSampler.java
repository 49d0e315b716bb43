package io.pgsoak.sample.host;

import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import io.pgsoak.model.Metric;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.JdbiException;
import picocli.CommandLine.Option;

/** The device under the tables, and the free space on every disk that the database writes to. */
public final class DiskSampler extends Sampler {
    private static final int SECTOR_BYTES = 512;

    /** Where each direction's operations, merges, sectors and milliseconds begin in the device's {@code stat}. */
    private static final Map<String, Integer> DIRECTIONS = Map.of("read", 0, "write", 4);

    private static final int BUSY_MILLIS = 9;

    private double[] before = {};
    private final WalDiskFinder walFinder = new WalDiskFinder();
    private ServerDisks disks = new ServerDisks(List.of(), List.of(), List.of());

    public DiskSampler() {
        // The guard goes by it.
        super("disk", Option.NO_BACKOFF);
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        try {
            if (!locate(connection, readings)) {
                return;
            }
        } catch (JdbiException e) {
            // A server that has died may well have done so for want of room.
            readFreeSpace(readings);
            throw e;
        }
        readFreeSpace(readings);
        double[] now = disks.data().stream()
                .limit(1)
                .flatMap(data -> Machine.device(data).stream())
                .flatMap(device -> Proc.words(Proc.read(device + "/stat")).stream())
                .mapToDouble(Double::parseDouble)
                .toArray();
        if (now.length <= BUSY_MILLIS) {
            readings.unavailable(
                    "The server's disk traffic",
                    "pgsoak must be able to see the data directory, on a file system that has one block device.");
            return;
        }
        DIRECTIONS.forEach((direction, first) -> {
            readings.add(Metric.DISK_OPERATIONS.of(direction), now[first]);
            readings.add(Metric.DISK_BYTES.of(direction), now[first + 2] * SECTOR_BYTES);
            if (before.length > 0 && now[first] > before[first] && now[first + 3] >= before[first + 3]) {
                readings.add(
                        Metric.DISK_LATENCY_SECONDS.of(direction),
                        (now[first + 3] - before[first + 3]) / (now[first] - before[first]) / 1000);
            }
        });
        readings.add(Metric.DISK_BUSY_SECONDS.of(), now[BUSY_MILLIS] / 1000);
        before = now;
    }

    /** Returns false if they cannot be seen. */
    private boolean locate(SamplerConnection connection, Readings readings) {
        LocalServer server = LocalServer.required(connection, readings).orElse(null);
        if (server == null) {
            return false;
        }
        if (server.dataDirectory().isEmpty()) {
            readings.needsMonitor(connection);
            return false;
        }
        ServerDisks seen = ServerDisks.of(
                server,
                connection.rows("tablespaces").stream()
                        .map(row -> new ServerDisks.Tablespace(row.text("location"), row.is("holds_tables")))
                        .toList());
        disks = !seen.wal().isEmpty() || !connection.isMonitor()
                ? seen
                : new ServerDisks(
                        seen.data(),
                        walFinder.advance(
                                new Mounts(server.postmaster()).writable(),
                                connection.row("wal_files").whole("bytes")),
                        seen.other());
        return true;
    }

    /** The first table in a tablespace changes which disks a series stands for, and so its epoch. That step is no fall. */
    private void readFreeSpace(Readings readings) {
        Map.of("data", disks.data(), "wal", disks.wal(), "other", disks.other())
                .forEach((name, paths) -> ServerDisks.leastFree(paths)
                        .ifPresent(bytes -> readings.add(Metric.DISK_FREE_BYTES.of(name), bytes, paths.hashCode())));
    }

    /** Finds the disk of a {@code pg_wal} whose link we may not read: it is one that loses room whenever that directory grows. */
    private static final class WalDiskFinder {
        /** The two are not read at quite the same moment, and other files come and go. */
        private static final double MIN_SHARE = 0.6;

        private Map<Path, Long> free = Map.of();
        private long walBytes;
        private long grown;

        /** Of that growth, how much each file system has lost at the same time. */
        private final Map<Path, Long> matched = new HashMap<>();

        /** Returns the file systems that it may be on; none until it has grown. */
        List<Path> advance(List<Path> candidates, long size) {
            long growth = free.isEmpty() ? 0 : Math.max(0, size - walBytes);
            Map<Path, Long> before = free;
            free = Maps.toMap(candidates, path -> path.toFile().getUsableSpace());
            walBytes = size;
            grown += growth;
            matched.keySet().retainAll(candidates);
            free.forEach((path, bytes) -> matched.merge(
                    path, Longs.constrainToRange(before.getOrDefault(path, 0L) - bytes, 0, growth), Long::sum));
            return candidates.stream()
                    .filter(path ->
                            grown > 0 && matched.getOrDefault(path, 0L).doubleValue() >= MIN_SHARE * (double) grown)
                    .toList();
        }
    }
}
