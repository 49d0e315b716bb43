package io.pgsoak.run.drivers;

import io.pgsoak.load.driver.WakeUpDelay;
import java.time.Duration;

/** Measures a driver's effort from one tick to the next. */
final class DriverUsage {
    private final long driver;
    private final WakeUpDelay wakeUpDelay;
    private long nanoTime = System.nanoTime();
    private Duration cpu = cpu();
    private double lateness;
    private long onTime;
    private long late;

    DriverUsage(long driver, WakeUpDelay wakeUpDelay) {
        this.driver = driver;
        this.wakeUpDelay = wakeUpDelay;
    }

    /** Takes how long the process was paused. Whole seconds of that have no tick, and are left out. */
    TickReport.Effort take(Duration stood) {
        long nanoTimeBefore = nanoTime;
        Duration cpuBefore = cpu;
        double latenessBefore = lateness;
        long onTimeBefore = onTime;
        long lateBefore = late;
        nanoTime = System.nanoTime();
        cpu = cpu();
        lateness = wakeUpDelay.seconds();
        onTime = wakeUpDelay.onTime();
        late = wakeUpDelay.late();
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
