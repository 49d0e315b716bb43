package io.pgsoak.sample.host;

import io.pgsoak.model.Metric;
import io.pgsoak.sample.Probe;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** The device under the data directory, and the free space for data and WAL. */
public final class DiskSampler implements Sampler {
    private static final int SECTOR_BYTES = 512;

    /** Where each direction's operations, merges, sectors and milliseconds begin in the device's {@code stat}. */
    private static final Map<String, Integer> DIRECTIONS = Map.of("read", 0, "write", 4);

    private static final int BUSY_MILLIS = 9;

    private double[] before = {};
    private @Nullable Path known;

    @Override
    public String name() {
        return "disk";
    }

    /** The guard goes by it. */
    @Override
    public boolean backsOff() {
        return false;
    }

    @Override
    public void read(Probe probe, Readings readings) {
        Optional<LocalServer> server;
        try {
            server = LocalServer.required(probe, readings);
        } catch (JdbiException e) {
            // A server that has died may well have done so for want of room.
            Optional.ofNullable(known).ifPresent(data -> readFreeSpace(data, readings));
            throw e;
        }
        if (server.isEmpty()) {
            return;
        }
        Path data = server.get().dataDirectory().orElse(null);
        if (data == null) {
            readings.needsMonitor(probe);
            return;
        }
        known = data;
        readFreeSpace(data, readings);
        double[] now = Machine.device(data).stream()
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

    private static void readFreeSpace(Path data, Readings readings) {
        Map.of("data", data, "wal", data.resolve("pg_wal")).forEach((name, path) -> {
            if (Files.isDirectory(path)) {
                readings.add(Metric.DISK_FREE_BYTES.of(name), path.toFile().getUsableSpace());
            }
        });
    }
}
