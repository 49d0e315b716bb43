package io.pgsoak.fleet.driver;

import io.pgsoak.fleet.TickReport;
import io.pgsoak.load.pace.Punctuality;
import java.time.Duration;

/** Measures a driver's effort from one tick to the next. */
final class Gauge {
    private final long driver;
    private final Punctuality punctuality;
    private long nanoTime = System.nanoTime();
    private Duration cpu = cpu();
    private double lateness;
    private long onTime;
    private long late;

    Gauge(long driver, Punctuality punctuality) {
        this.driver = driver;
        this.punctuality = punctuality;
    }

    /** Takes how long the process stood still. Whole seconds of that have no tick, and are left out. */
    TickReport.Effort take(Duration stood) {
        long nanoTimeBefore = nanoTime;
        Duration cpuBefore = cpu;
        double latenessBefore = lateness;
        long onTimeBefore = onTime;
        long lateBefore = late;
        nanoTime = System.nanoTime();
        cpu = cpu();
        lateness = punctuality.seconds();
        onTime = punctuality.onTime();
        late = punctuality.late();
        return new TickReport.Effort(
                driver,
                Runtime.getRuntime().availableProcessors(),
                (double) cpu.minus(cpuBefore).toNanos() / (double) Math.max(1, nanoTime - nanoTimeBefore),
                Math.min(1, (double) stood.toMillis() / 1000),
                lateness - latenessBefore,
                onTime - onTimeBefore,
                late - lateBefore);
    }

    private static Duration cpu() {
        return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
    }
}
