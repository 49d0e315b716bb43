package io.pgsoak.app;

import io.pgsoak.app.web.Activity;
import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.diagnosis.RunStatus;
import io.pgsoak.model.Metric;
import io.pgsoak.os.Systemd;
import io.pgsoak.os.Threads;
import io.pgsoak.run.control.RunObserver;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Keeps systemd informed. Under load its watchdog is fed only if the engine has advanced since the last time. No other
 * work has a known length, so in between it is fed regardless.
 */
final class SystemdReporter implements RunObserver, AutoCloseable {
    private static final Duration EVERY = Duration.ofSeconds(2);

    private final Systemd systemd;
    private final Activity activity;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Threads.factory("heartbeat"));
    private final AtomicBoolean advanced = new AtomicBoolean();
    private volatile boolean underLoad;
    private Duration elapsed = Duration.ZERO;
    private String shown = "";

    SystemdReporter(Systemd systemd, Activity activity) {
        this.activity = activity;
        this.systemd = systemd;
    }

    /** Reports that pgsoak is ready, and beats from then on. */
    @SuppressWarnings("FutureReturnValueIgnored")
    synchronized void start() {
        // A run can fail before HTTP is up.
        if (systemd.isPresent() && !timer.isShutdown()) {
            systemd.ready();
            Duration every = Collections.min(List.of(
                    EVERY, systemd.watchdog().map(limit -> limit.dividedBy(4)).orElse(EVERY)));
            timer.scheduleWithFixedDelay(this::heartbeat, 0, every.toNanos(), TimeUnit.NANOSECONDS);
        }
    }

    @Override
    public void advanced(EngineOutput output, RunStatus now, boolean stored) {
        // A history that cannot be written does not count: a restart would not fix a full disk, and would lose what is
        // buffered.
        // Samples alone are no sign of life, unless the load is paused or the merge is waiting for the drivers.
        if (!underLoad
                || now.paused()
                || !now.elapsed().equals(elapsed)
                || output.frames().stream()
                        .anyMatch(frame -> frame.values().containsKey(Metric.DRIVERS_MERGE_LAG_SECONDS.of()))) {
            advanced.set(true);
        }
        elapsed = now.elapsed();
        underLoad = true;
    }

    @Override
    public void loadEnded() {
        underLoad = false;
    }

    synchronized void heartbeat() {
        boolean alive = advanced.getAndSet(false) || !underLoad;
        if (alive) {
            systemd.feedWatchdog();
        }
        String line = activity.status().text();
        if (!line.equals(shown)) {
            systemd.status(line);
            shown = line;
        }
    }

    @Override
    public synchronized void close() {
        timer.shutdown();
        systemd.stopping();
    }
}
