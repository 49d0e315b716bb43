package io.pgsoak.detect.throughput;

import com.google.common.primitives.Doubles;
import io.pgsoak.analysis.ScheduleLag;
import io.pgsoak.detect.Detector;
import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Finding;
import io.pgsoak.detect.Scene;
import io.pgsoak.detect.throughput.cause.Contrast;
import io.pgsoak.detect.throughput.cause.ThroughputCauses;
import io.pgsoak.history.Course;
import io.pgsoak.history.Series;
import io.pgsoak.history.Stretch;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Step;
import io.pgsoak.model.Tick;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.alert.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The server does not get through the fixed rate, or stays far behind its schedule. A stall whose backlog it makes up is not
 * that, and nor are transactions that fail.
 */
public final class RateNotMet implements Detector {
    /** What must be missing in each half of the window, so that a transaction or two at a low rate do not count. */
    private static final double FEWEST_MISSED = 10;

    private static final int PARTS = 4;

    private @Nullable Stretch usual;

    @Override
    public AlertName name() {
        return AlertName.RATE_NOT_MET;
    }

    @Override
    public List<Finding> judge(Scene scene) {
        return scene.course()
                .step()
                .map(Step::pace)
                .flatMap(pace -> behind(scene, pace))
                .orElseGet(() -> ofClients(scene));
    }

    /** The paced writers of a step have a rate of their own. Empty if they keep it. */
    private Optional<List<Finding>> behind(Scene scene, Step.Pace pace) {
        Duration window = scene.window();
        if (!scene.covers(window) || scene.isInterrupted() || scene.hadOutage(window)) {
            return Optional.of(List.of());
        }
        Duration half = Duration.ofSeconds(window.toSeconds() / 2);
        Instant from = scene.ago(half.multipliedBy(2));
        double due = pace.transactionsPerSecond() * (double) half.toSeconds();
        Series done = scene.series(Metric.TRANSACTIONS.of(pace.type(), Tick.COMMITTED));
        double early = due - done.sum(from, scene.ago(half));
        double late = due - done.sum(scene.ago(half), scene.now());
        if (late < allowed(scene, due) / 2) {
            return Optional.empty();
        }
        if (Math.min(early, late) < allowed(scene, due)) {
            return Optional.of(List.of());
        }
        return Optional.of(List.of(Explanation.unknown(
                        "",
                        "The server cannot write that fast beside this load. Lower the step's rate, or use fewer clients.")
                .of(
                        Scene.WORKLOAD,
                        Severity.PROBLEM,
                        Words.number(pace.rowsPerSecond() * (1 - (early + late) / (2 * due))) + " of "
                                + Words.number(pace.rowsPerSecond()) + " rows a second were written by " + pace.type()
                                + " over " + Words.duration(window) + ".")));
    }

    private static double allowed(Scene scene, double due) {
        return Doubles.max(FEWEST_MISSED, 3 * Math.sqrt(due), scene.thresholds().shortfall() * due);
    }

    private static Explanation explain(Scene scene, Duration span, Contrast contrast) {
        return Strain.over(scene, span)
                .explain()
                .filter(unused -> !contrast.isHeldInTheServer())
                .orElseGet(() -> ThroughputCauses.explain(contrast));
    }

    private static double tried(Scene scene, Instant from, Instant to) {
        return scene.series(Metric.THROUGHPUT_TPS.of()).sum(from, to)
                + scene.recent().sum(Metric.TRANSACTION_ERRORS, from, to)
                + scene.recent().sum(Metric.TRANSACTIONS_UNKNOWN, from, to);
    }

    /** A shortfall that is too small to count still adds up. */
    private List<Finding> lagging(Scene scene) {
        Course course = scene.course();
        double end = course.seconds();
        double part = Math.max(course.grain(), (double) scene.window().toSeconds() / PARTS);
        Stretch last = course.between(end - part, end);
        if (!ScheduleLag.isFar(last)) {
            return scene.allClear(name());
        }
        Stretch first = course.between(end - PARTS * part, end - (PARTS - 1) * part);
        boolean throughout = IntStream.range(1, PARTS)
                .allMatch(i -> ScheduleLag.isFar(course.between(end - (i + 1) * part, end - i * part)));
        if (!throughout || !scene.covers(scene.window()) || ScheduleLag.of(last) < 0.9 * ScheduleLag.of(first)) {
            return List.of();
        }
        Instant from = scene.ago(scene.window());
        Explanation why = explain(
                scene,
                scene.window(),
                new Contrast(scene, new Stretch(), scene.recent().stretch(from, scene.now(), second -> true), from));
        return List.of(new Explanation(
                        why.cause(), why.blame(), why.evidence(), "Lower the rate, or add clients. " + why.advice())
                .of(
                        Scene.WORKLOAD,
                        Severity.PROBLEM,
                        "The load is " + Words.seconds(ScheduleLag.of(last)) + " behind its schedule, and was "
                                + Words.seconds(ScheduleLag.of(first)) + " behind " + Words.seconds((PARTS - 1) * part)
                                + " ago."));
    }

    private List<Finding> ofClients(Scene scene) {
        Double rate = scene.rate();
        Duration window = scene.window();
        if (rate == null || scene.config().load().terminals() != null) {
            return lagging(scene);
        }
        if (!scene.covers(window) || scene.isInterrupted() || scene.hadOutage(window)) {
            return List.of();
        }
        Duration half = Duration.ofSeconds(window.toSeconds() / 2);
        Instant from = scene.ago(half.multipliedBy(2));
        Series scheduled = scene.series(Metric.RATE_SCHEDULED_TPS.of());
        double even = rate * (double) half.toSeconds();
        double dueEarly = scene.isScheduled() ? scheduled.sum(from, scene.ago(half)) : even;
        double due = scene.isScheduled() ? scheduled.sum(scene.ago(half), scene.now()) : even;
        double early = dueEarly - tried(scene, from, scene.ago(half));
        double late = due - tried(scene, scene.ago(half), scene.now());
        // What is still due when a run ends is dropped too, so only drops in both halves mean that the backlog is full.
        Series drops = scene.series(Metric.TRANSACTIONS_DROPPED.of());
        double dropped = Math.min(drops.sum(from, scene.ago(half)), drops.sum(scene.ago(half), scene.now()));
        double allowed = allowed(scene, due);
        // However small a shortfall is, it fills the backlog in the end, and then transactions are dropped.
        boolean dropping = dropped >= FEWEST_MISSED && late > 0 && early > 0;
        if (late < allowed / 2 && dropped == 0) {
            usual = null;
            return lagging(scene);
        }
        if (Math.min(early, late) < allowed && !dropping) {
            return lagging(scene).stream()
                    .filter(finding -> finding.fault() != null)
                    .toList();
        }
        if (usual == null) {
            Course course = scene.course();
            double lookedAt = course.seconds() - 8.0 * (double) window.toSeconds();
            usual = course.where(
                    lookedAt, tps -> Math.abs(tps - rate) <= scene.thresholds().shortfall() * rate);
        }
        Stretch slow = scene.recent().stretch(from, scene.now(), second -> true);
        // The first half may lie before the trouble began.
        Explanation why = explain(scene, half, new Contrast(scene, usual, slow, from));
        String advice = usual.seconds() > 0 || why.blame() == Explanation.Blame.ELSEWHERE
                ? why.advice()
                : "Lower workload.rate, or raise workload.clients (now "
                        + scene.config().load().clients() + ")."
                        + (why.cause() == Cause.UNKNOWN ? "" : " " + why.advice());
        return List.of(new Explanation(why.cause(), why.blame(), why.evidence(), advice)
                .of(
                        Scene.WORKLOAD,
                        Severity.PROBLEM,
                        Words.number(slow.tps()) + " of "
                                + Words.number((dueEarly + due)
                                        / (double) half.multipliedBy(2).toSeconds())
                                + " transactions a second were done over " + Words.duration(window) + "."
                                + (dropped == 0
                                        ? " The backlog grows."
                                        : " The backlog is full, and " + Words.number(dropped) + " were dropped in "
                                                + Words.duration(half) + ".")));
    }
}
