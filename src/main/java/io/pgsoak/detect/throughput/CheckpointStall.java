package io.pgsoak.detect.throughput;

import io.pgsoak.detect.Detector;
import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Finding;
import io.pgsoak.detect.Scene;
import io.pgsoak.detect.throughput.cause.Checkpoint;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Tick;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.alert.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;

/**
 * Checkpoint after checkpoint, throughput is far lower inside it than between it and the one before: as it begins, all
 * through, or while it syncs.
 */
public final class CheckpointStall implements Detector {
    private static final int REMEMBERED = 4;
    private static final int FEWEST_HURT = 3;
    private static final int FEWEST_SECONDS = 2;
    private static final int OPENING_SECONDS = 15;
    /** A part of a checkpoint has hurt if it lost this share, and as much as chance would not. */
    private static final double LEAST_LOSS = 0.4;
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
            return seconds >= FEWEST_SECONDS && missing > 5 * Math.sqrt(usual * seconds) ? 1 - tps() / usual : 0;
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
            return outside.seconds >= FEWEST_SECONDS
                    ? outside.tps()
                    : (inside.transactions - syncing.transactions) / (inside.seconds - syncing.seconds);
        }

        Tally worst() {
            return Collections.max(
                    List.of(inside, opening, syncing), Comparator.comparingDouble(part -> part.lossAgainst(usual())));
        }

        boolean hurt() {
            return worst().lossAgainst(usual()) >= LEAST_LOSS;
        }
    }

    private final Deque<Cycle> cycles = new ArrayDeque<>();
    private Cycle present = new Cycle();
    private Instant lastEnded = Instant.EPOCH;
    private List<Finding> standing = List.of();

    @Override
    public AlertName name() {
        return AlertName.CHECKPOINT_STALL;
    }

    @Override
    public Timing timing(Duration window) {
        return Timing.prompt(window.dividedBy(2));
    }

    @Override
    public List<Finding> judge(Scene scene) {
        Tick tick = scene.tick();
        if (scene.isBetweenLoads()) {
            // A checkpoint cannot be held against a time with another load.
            present = new Cycle();
            return standing;
        }
        boolean syncing = isIn(scene, "sync");
        boolean writing = isIn(scene, "write");
        boolean idle = isIn(scene, "idle");
        if (present.inside.seconds > 0 && (idle || (writing && present.syncing.seconds > 0))) {
            end(scene);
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
        if (idle && !standing.isEmpty() && hasCeased(scene)) {
            cycles.clear();
            standing = List.of(Finding.clear(Scene.SERVER));
        }
        return standing;
    }

    private void end(Scene scene) {
        cycles.addLast(present);
        if (cycles.size() > REMEMBERED) {
            cycles.removeFirst();
        }
        present = new Cycle();
        lastEnded = scene.now();
        List<Cycle> hurt = cycles.stream().filter(Cycle::hurt).toList();
        if (hurt.size() >= FEWEST_HURT) {
            standing = List.of(fault(scene, hurt));
        } else {
            standing =
                    hurt.size() <= 1 && cycles.size() >= FEWEST_HURT ? List.of(Finding.clear(Scene.SERVER)) : List.of();
        }
    }

    /** Whether there has been no checkpoint for far longer than they used to be apart. */
    private boolean hasCeased(Scene scene) {
        double longest = cycles.stream()
                .mapToDouble(cycle -> cycle.outside.seconds + cycle.inside.seconds)
                .max()
                .orElse(0);
        return lastEnded.plusSeconds((long) (3 * longest)).plus(scene.window()).isBefore(scene.now());
    }

    private Finding fault(Scene scene, List<Cycle> hurt) {
        Cycle last = hurt.get(hurt.size() - 1);
        Tally worst = last.worst();
        boolean syncing = worst == last.syncing;
        double possible = hurt.stream()
                .mapToDouble(cycle -> cycle.usual() * (cycle.inside.seconds + cycle.outside.seconds))
                .sum();
        double lost = hurt.stream()
                .mapToDouble(cycle -> cycle.usual() * cycle.worst().seconds - cycle.worst().transactions)
                .sum();
        boolean stalls = hurt.stream()
                .allMatch(cycle -> cycle.worst().lossAgainst(cycle.usual()) >= 1 - ThroughputStall.STALLED_SHARE
                        && cycle.worst().seconds
                                >= (double) scene.thresholds().stall().toSeconds());
        return new Explanation(
                        Cause.CHECKPOINT,
                        Explanation.Blame.SERVER,
                        "In the last, it was " + Words.number(worst.tps()) + " a second for the "
                                + Words.seconds(worst.seconds)
                                + (syncing
                                        ? " of its sync"
                                        : worst == last.opening ? " after it began" : " that it ran")
                                + ", against " + Words.number(last.usual()) + " outside.",
                        Checkpoint.advice(scene.settings(), syncing))
                .of(
                        Scene.SERVER,
                        stalls || lost >= PROBLEM_LOSS * possible ? Severity.PROBLEM : Severity.NOTICE,
                        "Throughput dipped in " + hurt.size() + " of the last " + cycles.size()
                                + " checkpoints, which cost " + Words.percent(lost / possible) + " of it.");
    }

    private static boolean isIn(Scene scene, String phase) {
        return scene.series(Metric.CHECKPOINTER_SECONDS.of(phase))
                        .sum(scene.tick().at(), scene.now())
                > 0;
    }
}
