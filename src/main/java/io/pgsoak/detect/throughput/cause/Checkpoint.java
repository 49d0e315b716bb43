package io.pgsoak.detect.throughput.cause;

import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Surroundings;
import io.pgsoak.history.Stretch;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.fact.Settings;
import java.util.Arrays;
import java.util.Optional;

/**
 * The slow seconds lie inside checkpoints, and the usual ones do not. A checkpoint is under way most of the time, so that
 * one overlaps says nothing.
 */
public final class Checkpoint {
    private static final double LEAST_DIFFERENCE = 0.5;

    private Checkpoint() {}

    static Optional<Explanation> explain(Contrast contrast) {
        if (!contrast.hasUsual() || share(contrast.usual(), "idle", "write", "sync") == 0) {
            return Optional.empty();
        }
        boolean onStorage = contrast.isLedBy(0.5, Wait.WAL, Wait.READ, Wait.WRITE);
        if (onStorage && difference(contrast, "sync") >= LEAST_DIFFERENCE) {
            return explanation(contrast, "syncing its files", "sync");
        }
        Surroundings scene = contrast.scene();
        // Whatever happens during one checkpoint may be chance. What happens during each is not.
        boolean repeats =
                scene.recent().events(Event.Kind.CHECKPOINT, contrast.from()).size() >= 2;
        return (onStorage || repeats) && difference(contrast, "write", "sync") >= LEAST_DIFFERENCE
                ? explanation(contrast, "at work", "write", "sync")
                : Optional.empty();
    }

    /** What to do about checkpoints that hurt while they sync, or else while they write. */
    public static String advice(Settings settings, boolean syncing) {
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

    private static Optional<Explanation> explanation(Contrast contrast, String doing, String... phases) {
        return Optional.of(new Explanation(
                Cause.CHECKPOINT,
                Explanation.Blame.UNSURE,
                "A checkpoint was " + doing + " in " + Words.percent(share(contrast.slow(), phases))
                        + " of the slow seconds, and in " + Words.percent(share(contrast.usual(), phases))
                        + " of the others.",
                advice(contrast.scene().settings(), phases.length == 1)));
    }

    private static double difference(Contrast contrast, String... phases) {
        return share(contrast.slow(), phases) - share(contrast.usual(), phases);
    }

    private static double share(Stretch stretch, String... phases) {
        return Arrays.stream(phases)
                .mapToDouble(phase -> stretch.mean(Metric.CHECKPOINTER_SECONDS.of(phase)))
                .sum();
    }
}
