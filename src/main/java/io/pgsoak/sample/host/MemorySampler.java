package io.pgsoak.sample.host;

import io.pgsoak.model.LargestBackend;
import io.pgsoak.model.Metric;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** The host's free memory, and what the server's processes hold besides shared buffers and mapped files. */
public final class MemorySampler extends Sampler {
    /** These fill {@code maintenance_work_mem} little by little, which would look like a leak. */
    private static final Pattern MAINTENANCE =
            Pattern.compile("autovacuum worker|parallel worker|VACUUM|INDEX|CLUSTER");

    private record Backend(long pid, double bytes) {}

    public MemorySampler() {
        super("memory");
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        LocalServer.required(connection, readings).ifPresent(server -> {
            List<Backend> backends = server.processes().stream()
                    .flatMap(pid -> Proc.number(Proc.read("/proc/" + pid + "/status"), "RssAnon").stream()
                            .map(kilobytes -> new Backend(pid, kilobytes * 1024)))
                    .sorted(Comparator.comparingDouble(Backend::bytes).reversed())
                    .toList();
            if (!backends.isEmpty()) {
                readings.add(
                        Metric.BACKEND_MEMORY_BYTES.of(),
                        backends.stream().mapToDouble(Backend::bytes).sum());
            }
            for (Backend backend : backends) {
                String title = Proc.read("/proc/" + backend.pid + "/cmdline")
                        .replace('\0', ' ')
                        .strip();
                if (!MAINTENANCE.matcher(title).find()) {
                    readings.add(Metric.LARGEST_BACKEND_MEMORY_BYTES.of(), backend.bytes);
                    readings.fact(new LargestBackend(backend.pid, title));
                    break;
                }
            }
            Proc.number(Proc.read("/proc/meminfo"), "MemAvailable")
                    .ifPresent(available -> readings.add(Metric.HOST_MEMORY_AVAILABLE_BYTES.of(), available * 1024));
        });
    }
}
