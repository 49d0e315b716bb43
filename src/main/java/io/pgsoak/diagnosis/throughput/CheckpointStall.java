package io.pgsoak.diagnosis.throughput;

import com.google.common.collect.EvictingQueue;
import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Severity;
import io.pgsoak.model.Tick;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;

/**
 * Checkpoint after checkpoint, throughput is far lower inside it than between it and the one before: as it begins, all
 * through, or while it syncs.
 */
public final class CheckpointStall extends Detector {
    private static final int REMEMBERED = 4;
    private static final int MIN_AFFECTED = 3;
    private static final int MIN_SECONDS = 2;
    private static final int OPENING_SECONDS = 15;
    /** A part of a checkpoint has hurt if it lost this share, and as much as chance would not. */
    private static final double MIN_LOSS = 0.4;
    /** Checkpoints that cost this share of all throughput are a problem. */
    private static final double PROBLEM_LOSS = 0.25;

    /** Some seconds, and what was done in them. */
    private static final class Tally {
        double seconds;
        double transactions;

        void add(Tick tick) {
            seconds += tick.seconds();
            transactions += tick.transactions();
        }

        double tps() {
            return transactions / seconds;
        }

        double lossAgainst(double usual) {
            double missing = usual * seconds - transactions;
            return seconds >= MIN_SECONDS && missing > 5 * Math.sqrt(usual * seconds) ? 1 - tps() / usual : 0;
        }
    }

    /** A checkpoint, with the time between it and the one before. */
    private static final class Cycle {
        final Tally outside = new Tally();
        final Tally opening = new Tally();
        final Tally inside = new Tally();
        final Tally syncing = new Tally();

        /** Where checkpoints follow each other at once, all that a sync can be held against is the writing. */
        double usual() {
            return outside.seconds >= MIN_SECONDS
                    ? outside.tps()
                    : (inside.transactions - syncing.transactions) / (inside.seconds - syncing.seconds);
        }

        Tally worst() {
            return Collections.max(
                    List.of(inside, opening, syncing), Comparator.comparingDouble(part -> part.lossAgainst(usual())));
        }

        boolean affected() {
            return worst().lossAgainst(usual()) >= MIN_LOSS;
        }
    }

    private final Queue<Cycle> cycles = EvictingQueue.create(REMEMBERED);
    private Cycle present = new Cycle();
    private Instant lastEnded = Instant.EPOCH;
    private List<Finding> standing = List.of();

    public CheckpointStall() {
        super(AlertName.CHECKPOINT_STALL, window -> Timing.prompt(window.dividedBy(2)));
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        Tick tick = context.tick();
        if (context.isBetweenLoads()) {
            // A checkpoint cannot be held against a time with another load.
            present = new Cycle();
            return standing;
        }
        boolean syncing = isIn(context, "sync");
        boolean writing = isIn(context, "write");
        boolean idle = isIn(context, "idle");
        if (present.inside.seconds > 0 && (idle || (writing && present.syncing.seconds > 0))) {
            end(context);
        }
        if (idle) {
            present.outside.add(tick);
        } else if (writing || syncing) {
            present.inside.add(tick);
            if (syncing) {
                present.syncing.add(tick);
            } else if (present.inside.seconds <= OPENING_SECONDS) {
                present.opening.add(tick);
            }
        }
        if (idle && !standing.isEmpty() && hasStopped(context)) {
            cycles.clear();
            standing = List.of(Finding.clear(DetectorContext.SERVER));
        }
        return standing;
    }

    private void end(DetectorContext context) {
        cycles.add(present);
        present = new Cycle();
        lastEnded = context.now();
        List<Cycle> affected = cycles.stream().filter(Cycle::affected).toList();
        if (affected.size() >= MIN_AFFECTED) {
            standing = List.of(fault(context, affected));
        } else {
            standing = affected.size() <= 1 && cycles.size() >= MIN_AFFECTED
                    ? List.of(Finding.clear(DetectorContext.SERVER))
                    : List.of();
        }
    }

    /** Whether there has been no checkpoint for far longer than they used to be apart. */
    private boolean hasStopped(DetectorContext context) {
        double longest = cycles.stream()
                .mapToDouble(cycle -> cycle.outside.seconds + cycle.inside.seconds)
                .max()
                .orElse(0);
        return lastEnded
                .plusSeconds((long) (3 * longest))
                .plus(context.window())
                .isBefore(context.now());
    }

    private Finding fault(DetectorContext context, List<Cycle> affected) {
        Cycle last = affected.get(affected.size() - 1);
        Tally worst = last.worst();
        boolean syncing = worst == last.syncing;
        double possible = affected.stream()
                .mapToDouble(cycle -> cycle.usual() * (cycle.inside.seconds + cycle.outside.seconds))
                .sum();
        double lost = affected.stream()
                .mapToDouble(cycle -> cycle.usual() * cycle.worst().seconds - cycle.worst().transactions)
                .sum();
        boolean stalls = affected.stream()
                .allMatch(cycle -> cycle.worst().lossAgainst(cycle.usual()) >= 1 - ThroughputStall.STALLED_SHARE
                        && cycle.worst().seconds
                                >= (double) context.thresholds().stall().toSeconds());
        return new Explanation(
                        Cause.CHECKPOINT,
                        Explanation.Blame.SERVER,
                        "In the last, it was " + Format.number(worst.tps()) + " a second for the "
                                + Format.seconds(worst.seconds)
                                + (syncing
                                        ? " of its sync"
                                        : worst == last.opening ? " after it began" : " that it ran")
                                + ", against " + Format.number(last.usual()) + " outside.",
                        CheckpointCause.advice(context.settings(), syncing))
                .of(
                        DetectorContext.SERVER,
                        stalls || lost >= PROBLEM_LOSS * possible ? Severity.PROBLEM : Severity.NOTICE,
                        "Throughput dipped in " + affected.size() + " of the last " + cycles.size()
                                + " checkpoints, which cost " + Format.percent(lost / possible) + " of it.");
    }

    private static boolean isIn(DetectorContext context, String phase) {
        return context.series(Metric.CHECKPOINTER_SECONDS.of(phase))
                        .sum(context.tick().at(), context.now())
                > 0;
    }
}
