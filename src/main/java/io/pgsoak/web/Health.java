package io.pgsoak.web;

import com.codahale.metrics.health.HealthCheck;
import io.pgsoak.engine.Output;
import io.pgsoak.engine.Status;
import io.pgsoak.model.Words;
import io.pgsoak.run.Observer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Whether pgsoak does its job: during a run the engine must advance and the history be written. The target may be down.
 */
public final class Health extends HealthCheck implements Observer {
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(45);

    private record Beat(long nanoTime, boolean stored) {}

    private volatile @Nullable Beat last;

    @Override
    public void advanced(Output output, Status status, boolean stored) {
        last = new Beat(System.nanoTime(), stored);
    }

    @Override
    public void loadEnded() {
        last = null;
    }

    @Override
    protected Result check() {
        Beat beat = last;
        if (beat != null && System.nanoTime() - beat.nanoTime > LONGEST_SILENCE.toNanos()) {
            return Result.unhealthy("The run has not advanced for "
                    + Words.duration(Duration.ofNanos(System.nanoTime() - beat.nanoTime)) + ".");
        }
        return beat == null || beat.stored ? Result.healthy() : Result.unhealthy("The history cannot be written.");
    }
}
