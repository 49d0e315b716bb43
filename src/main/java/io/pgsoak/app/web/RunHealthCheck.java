package io.pgsoak.app.web;

import com.codahale.metrics.health.HealthCheck;
import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.diagnosis.RunStatus;
import io.pgsoak.model.Format;
import io.pgsoak.run.control.RunObserver;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Whether pgsoak does its job: during a run the engine must advance and the history be written. The target may be down.
 */
public final class RunHealthCheck extends HealthCheck implements RunObserver {
    private static final Duration MAX_SILENCE = Duration.ofSeconds(45);

    private record Heartbeat(long nanoTime, boolean stored) {}

    private volatile @Nullable Heartbeat last;

    @Override
    public void advanced(EngineOutput output, RunStatus status, boolean stored) {
        last = new Heartbeat(System.nanoTime(), stored);
    }

    @Override
    public void loadEnded() {
        last = null;
    }

    @Override
    protected Result check() {
        Heartbeat heartbeat = last;
        if (heartbeat != null && System.nanoTime() - heartbeat.nanoTime > MAX_SILENCE.toNanos()) {
            return Result.unhealthy("The run has not advanced for "
                    + Format.duration(Duration.ofNanos(System.nanoTime() - heartbeat.nanoTime)) + ".");
        }
        return heartbeat == null || heartbeat.stored
                ? Result.healthy()
                : Result.unhealthy("The history cannot be written.");
    }
}
