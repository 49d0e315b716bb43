package io.pgsoak.sample.host;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.model.Metric;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Who uses the host's processors: PostgreSQL, pgsoak or something else. It also measures what sampling costs the
 * server.
 */
public final class CpuSampler extends Sampler {
    private static final List<String> RESOURCES = List.of("cpu", "io", "memory");
    private static final Pattern STALLED_MICROS = Pattern.compile("some .* total=([0-9]+)");

    private final Map<Long, Double> samplerSeconds = new HashMap<>();
    private double samplingSeconds;
    private long postmaster;
    private double postgresSeconds;
    private double otherSeconds;
    private final boolean drives;

    /** Takes whether this process is the driver. */
    public CpuSampler(boolean drives) {
        super("cpu");
        this.drives = drives;
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        double own = (double) ProcessHandle.current()
                        .info()
                        .totalCpuDuration()
                        .orElse(Duration.ZERO)
                        .toMillis()
                / 1000;
        if (drives) {
            readings.add(Metric.DRIVER_CPU_SECONDS.of(), own);
        }
        LocalServer.required(connection, readings).ifPresent(server -> {
            readShares(server, own, readings);
            readSamplingCost(connection.overhead().backends(), readings);
            for (String resource : RESOURCES) {
                Matcher stalled = STALLED_MICROS.matcher(Proc.read("/proc/pressure/" + resource));
                if (stalled.find()) {
                    readings.add(Metric.HOST_PRESSURE_SECONDS.of(resource), Double.parseDouble(stalled.group(1)) / 1e6);
                } else {
                    readings.unavailable("Pressure on the host", "Boot Linux with psi=1.");
                }
            }
            Machine.hertz().ifPresent(hertz -> readings.add(Metric.HOST_CPU_FREQUENCY_HERTZ.of(), hertz));
        });
    }

    private void readShares(LocalServer server, double own, Readings readings) {
        String stat = Proc.read("/proc/stat");
        // user, nice, system, idle, iowait, irq, softirq, steal
        double[] host = Proc.words(Proc.values(stat, "cpu ").findFirst().orElseThrow()).stream()
                .mapToDouble(ticks -> Double.parseDouble(ticks) / Proc.TICKS_A_SECOND)
                .toArray();
        double postgres =
                server.processes().stream().mapToDouble(Proc::cpuSeconds).sum();
        double other = host[0] + host[1] + host[2] + host[5] + host[6] - postgres - own;
        // The files are not read at one instant, and a backend that ends meanwhile is missed once: neither may go back.
        boolean same = server.postmaster() == postmaster;
        postmaster = server.postmaster();
        postgresSeconds = same ? Math.max(postgresSeconds, postgres) : postgres;
        otherSeconds = !same ? other : postgres < postgresSeconds ? otherSeconds : Math.max(otherSeconds, other);
        readings.add(Metric.HOST_CPU_SECONDS.of("postgres"), postgresSeconds, postmaster);
        readings.add(Metric.HOST_CPU_SECONDS.of("other"), otherSeconds, postmaster);
        readings.add(Metric.HOST_CPU_SECONDS.of("pgsoak"), own);
        readings.add(Metric.HOST_CPU_SECONDS.of("idle"), host[3]);
        readings.add(Metric.HOST_CPU_SECONDS.of("iowait"), host[4]);
        readings.add(Metric.HOST_CPU_SECONDS.of("steal"), host[7]);
        readings.add(
                Metric.HOST_CONTEXT_SWITCHES.of(), Proc.number(stat, "ctxt").orElse(null));
    }

    private void readSamplingCost(Set<Long> backends, Readings readings) {
        samplerSeconds.keySet().retainAll(backends);
        for (long pid : backends) {
            double seconds = Proc.cpuSeconds(pid);
            samplingSeconds += Math.max(0, seconds - requireNonNullElse(samplerSeconds.put(pid, seconds), 0.0));
        }
        readings.add(Metric.SAMPLING_CPU_SECONDS.of(), samplingSeconds);
    }
}
