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

    private record Beat(long nanoTime, boolean stored) {}

    private volatile @Nullable Beat last;

    @Override
    public void advanced(EngineOutput output, RunStatus status, boolean stored) {
        last = new Beat(System.nanoTime(), stored);
    }

    @Override
    public void loadEnded() {
        last = null;
    }

    @Override
    protected Result check() {
        Beat beat = last;
        if (beat != null && System.nanoTime() - beat.nanoTime > MAX_SILENCE.toNanos()) {
            return Result.unhealthy("The run has not advanced for "
                    + Format.duration(Duration.ofNanos(System.nanoTime() - beat.nanoTime)) + ".");
        }
        return beat == null || beat.stored ? Result.healthy() : Result.unhealthy("The history cannot be written.");
    }
}
