package io.pgsoak.diagnosis;

import com.google.common.collect.EvictingQueue;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.history.Frame;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Tick;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** How much of a run's load is done, and how much is left. */
final class RunProgress {
    private static final int LAST_TICKS = 5;

    private final LoadConfig load;
    private final Queue<Frame> lastTicks = EvictingQueue.create(LAST_TICKS);
    private long seconds;
    private long transactions;
    private long errors;

    RunProgress(LoadConfig load) {
        this.load = load;
    }

    Duration elapsed() {
        return Duration.ofSeconds(seconds);
    }

    long errors() {
        return errors;
    }

    /** Empty unless the run ends after some number of them. */
    OptionalLong transactionsLeft() {
        Long planned = load.transactions();
        return planned == null ? OptionalLong.empty() : OptionalLong.of(Math.max(0, planned - transactions));
    }

    /** Whether a tick that is not yet counted has the last of the run's transactions. */
    boolean endsWith(Tick tick) {
        OptionalLong left = transactionsLeft();
        return left.isPresent() && tick.transactions() >= (double) left.getAsLong();
    }

    /** The load still to be done; null while no time is set for its end. */
    @Nullable
    Duration left() {
        if (transactionsLeft().orElse(1) == 0) {
            return Duration.ZERO;
        }
        Duration planned = load.duration();
        return planned == null ? null : Duration.ofSeconds(Math.max(0, planned.toSeconds() - seconds));
    }

    /** Like {@link #left}, but a number of transactions is turned into time, at the pace so far. */
    @Nullable
    Duration expectedLeft() {
        OptionalLong left = transactionsLeft();
        return left.isEmpty() || transactions == 0
                ? left()
                : Duration.ofSeconds(
                        (long) Math.min(1e10, (double) left.getAsLong() * (double) seconds / (double) transactions));
    }

    List<Frame> lastTicks() {
        return List.copyOf(lastTicks);
    }

    void addTick(Frame frame) {
        count(frame);
        lastTicks.add(frame);
    }

    void count(Frame frame) {
        frame.values().forEach((key, bucket) -> {
            if (key.metric() == Metric.THROUGHPUT_TPS) {
                seconds += Math.round(bucket.weight());
                transactions += Math.round(bucket.sum());
            } else if (key.metric() == Metric.TRANSACTION_ERRORS) {
                errors += Math.round(bucket.sum());
            }
        });
    }
}
