package io.pgsoak.diagnosis.throughput;

import io.pgsoak.diagnosis.detect.CauseContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.history.AggregateInterval;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.ServerSettings;
import java.util.Arrays;
import java.util.Optional;

/**
 * The slow seconds lie inside checkpoints, and the usual ones do not. A checkpoint is under way most of the time, so that
 * one overlaps says nothing.
 */
final class CheckpointCause {
    private static final double MIN_DIFFERENCE = 0.5;

    private CheckpointCause() {}

    static Optional<Explanation> explain(SlowPeriodComparison comparison) {
        if (!comparison.hasUsual() || share(comparison.usual(), "idle", "write", "sync") == 0) {
            return Optional.empty();
        }
        boolean onStorage = comparison.isLedBy(0.5, WaitKind.WAL, WaitKind.READ, WaitKind.WRITE);
        if (onStorage && difference(comparison, "sync") >= MIN_DIFFERENCE) {
            return explanation(comparison, "syncing its files", "sync");
        }
        CauseContext context = comparison.context();
        // Whatever happens during one checkpoint may be chance. What happens during each is not.
        boolean repeats = context.recent()
                        .events(Event.Kind.CHECKPOINT, comparison.from())
                        .size()
                >= 2;
        return (onStorage || repeats) && difference(comparison, "write", "sync") >= MIN_DIFFERENCE
                ? explanation(comparison, "at work", "write", "sync")
                : Optional.empty();
    }

    /** What to do about checkpoints that hurt while they sync, or else while they write. */
    static String advice(ServerSettings settings, boolean syncing) {
        if (syncing) {
            return "Too much is left to write when it syncs. Keep " + settings.now("checkpoint_flush_after")
                    + " at 256kB, lower the kernel's vm.dirty_background_bytes, and put the WAL on a disk of its own.";
        }
        return "Make checkpoints rarer, with " + settings.now("checkpoint_timeout") + " and "
                + settings.now("max_wal_size")
                + (settings.number("checkpoint_completion_target", 1) < 0.9
                        ? ", and spread them with checkpoint_completion_target = 0.9"
                        : "")
                + "."
                + (settings.text("wal_compression").equals("off")
                        ? " wal_compression cuts the full-page images that follow each."
                        : "");
    }

    private static Optional<Explanation> explanation(SlowPeriodComparison comparison, String doing, String... phases) {
        return Optional.of(new Explanation(
                Cause.CHECKPOINT,
                Explanation.Blame.UNSURE,
                "A checkpoint was " + doing + " in " + Format.percent(share(comparison.slow(), phases))
                        + " of the slow seconds, and in " + Format.percent(share(comparison.usual(), phases))
                        + " of the others.",
                advice(comparison.context().settings(), phases.length == 1)));
    }

    private static double difference(SlowPeriodComparison comparison, String... phases) {
        return share(comparison.slow(), phases) - share(comparison.usual(), phases);
    }

    private static double share(AggregateInterval interval, String... phases) {
        return Arrays.stream(phases)
                .mapToDouble(phase -> interval.mean(Metric.CHECKPOINTER_SECONDS.of(phase)))
                .sum();
    }
}
