package io.pgsoak.sample.host;

import io.pgsoak.model.Metric;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** What pgsoak itself holds, and the room on its own disk. It needs no server. */
public final class SelfSampler extends Sampler {

    private final Path dataDir;

    public SelfSampler(Path dataDir) {
        super("self", Option.RUNS_ALONE);
        this.dataDir = dataDir;
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        Runtime runtime = Runtime.getRuntime();
        readings.add(Metric.DRIVER_HEAP_BYTES.of(), runtime.totalMemory() - runtime.freeMemory());
        readings.add(
                Metric.DRIVER_THREADS.of(), ManagementFactory.getThreadMXBean().getThreadCount());
        if (ManagementFactory.getOperatingSystemMXBean() instanceof com.sun.management.UnixOperatingSystemMXBean unix) {
            readings.add(Metric.DRIVER_OPEN_FILES.of(), unix.getOpenFileDescriptorCount());
        }
        if (Files.isDirectory(dataDir)) {
            readings.add(Metric.DRIVER_DISK_FREE_BYTES.of(), dataDir.toFile().getUsableSpace());
        }
    }
}
