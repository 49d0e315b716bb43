package io.pgsoak.sample.host;

import io.pgsoak.model.Metric;
import io.pgsoak.sample.Probe;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import java.util.DoubleSummaryStatistics;

/** The host's free memory, and what the server's processes hold besides shared buffers and mapped files. */
public final class MemorySampler implements Sampler {
    @Override
    public String name() {
        return "memory";
    }

    @Override
    public void read(Probe probe, Readings readings) {
        LocalServer.required(probe, readings).ifPresent(server -> {
            DoubleSummaryStatistics kilobytes = server.processes().stream()
                    .flatMap(pid -> Proc.number(Proc.read("/proc/" + pid + "/status"), "RssAnon").stream())
                    .mapToDouble(Double::doubleValue)
                    .summaryStatistics();
            if (kilobytes.getCount() > 0) {
                readings.add(Metric.BACKEND_MEMORY_BYTES.of(), kilobytes.getSum() * 1024);
                readings.add(Metric.LARGEST_BACKEND_MEMORY_BYTES.of(), kilobytes.getMax() * 1024);
            }
            Proc.number(Proc.read("/proc/meminfo"), "MemAvailable")
                    .ifPresent(available -> readings.add(Metric.HOST_MEMORY_AVAILABLE_BYTES.of(), available * 1024));
        });
    }
}
