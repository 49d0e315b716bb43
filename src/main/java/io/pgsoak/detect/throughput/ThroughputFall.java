package io.pgsoak.detect.throughput;

import com.google.common.primitives.Doubles;
import io.pgsoak.analysis.Fall;
import io.pgsoak.analysis.Falls;
import io.pgsoak.analysis.Stats;
import io.pgsoak.detect.Detector;
import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Finding;
import io.pgsoak.detect.Scene;
import io.pgsoak.detect.throughput.cause.Contrast;
import io.pgsoak.detect.throughput.cause.ThroughputCauses;
import io.pgsoak.history.Course;
import io.pgsoak.history.Curve;
import io.pgsoak.history.Stretch;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Alert;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.alert.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Throughput has fallen and stays down: in a step for a shift, along a slope for a decay. Only one of the two fires at a
 * time, and neither at a fixed rate, where a fall is a rate that is not met.
 */
public final class ThroughputFall implements Detector {
    /** Hosts and disks have slow spells. A fall with no cause in the server is a problem once it has outlasted those. */
    private static final Duration SLOW_SPELL = Duration.ofMinutes(10);

    private static final int SPELL_WINDOWS = 2;
    /** A collapse is a problem after half a window, and no sooner than this. */
    private static final double COLLAPSE_SECONDS = 40;

    private record Held(Fall fall, Stretch usual) {}

    private final AlertName name;
    private final Fall.Shape shape;
    private @Nullable Held held;

    public ThroughputFall(AlertName name, Fall.Shape shape) {
        this.name = name;
        this.shape = shape;
    }

    @Override
    public AlertName name() {
        return name;
    }

    @Override
    public Timing timing(Duration window) {
        return Timing.lasting(window);
    }

    @Override
    public List<Finding> judge(Scene scene) {
        Course course = scene.course();
        Alert firing = scene.alerts().firing(name).stream().findFirst().orElse(null);
        // A fall from before the rate was changed has nothing left to be compared with.
        if (scene.rate() != null
                || (firing != null
                        && course.rateSince() > 0
                        && course.secondAt(firing.firedAt()) <= course.rateSince())) {
            return scene.allClear(name);
        }
        if (scene.isInterrupted() || !scene.covers(scene.window())) {
            return List.of();
        }
        if (firing == null || held == null) {
            held = (firing == null ? find(scene) : Optional.of(recall(scene, firing)))
                    .map(fall -> new Held(fall, course.between(fall.from(), fall.began())))
                    .orElse(null);
        }
        if (held == null) {
            return List.of();
        }
        Fall fall = held.fall;
        Curve throughput = course.curve(Metric.THROUGHPUT_TPS.of());
        double end = course.seconds();
        double lately = end - Math.max((double) scene.window().toSeconds() / 2, fall.blockSeconds());
        double present = throughput.mean(lately, end);
        // As the run goes on, an early fall comes to lie in its warm-up.
        double warmedUp = Falls.warmUp(course, scene.window());
        double before = fall.began() < warmedUp
                ? Math.min(fall.before(), throughput.mean(warmedUp, 2 * warmedUp))
                : fall.before();
        double size = 1 - present / before;
        if (!(size
                >= Math.max(
                        fall.size() / 3,
                        Math.min(fall.size(), scene.thresholds().fall()) / 2))) {
            return scene.allClear(name);
        }
        Stretch slow = course.between(
                Math.min(
                        lately,
                        Math.max(fall.began(), end - (double) scene.window().toSeconds())),
                end);
        if (scene.isWatched() && !isHeldUp(held.usual, slow)) {
            return scene.allClear(name);
        }
        double lasted = end - fall.began();
        Explanation explanation = ThroughputCauses.explain(
                new Contrast(scene, held.usual, slow, scene.now().minusSeconds((long) lasted)));
        return List.of(explanation.of(
                Scene.WORKLOAD,
                // The last block alone may have fallen further than the run has.
                severity(scene, firing == null ? Math.min(size, fall.size()) : size, lasted, explanation),
                "Throughput fell by " + Words.percent(size) + ", from " + Words.number(before) + " to "
                        + Words.number(present) + " a second, "
                        + (shape == Fall.Shape.STEP
                                ? "and has stayed down for " + Words.seconds(lasted) + "."
                                : "little by little over " + Words.seconds(end - fall.from()) + ".")));
    }

    private Optional<Fall> find(Scene scene) {
        if (scene.alerts().isFiring(AlertName.THROUGHPUT_SHIFT)
                || scene.alerts().isFiring(AlertName.THROUGHPUT_DECAY)) {
            return Optional.empty();
        }
        return new Falls(scene.course(), scene.window())
                .find(scene.thresholds().fall())
                .filter(fall -> fall.shape() == shape)
                .filter(fall -> !isStall(scene, fall));
    }

    /** A stall that is over has its own alert, and leaves low blocks behind it. */
    private static boolean isStall(Scene scene, Fall fall) {
        double lasted = scene.course().seconds() - fall.began();
        Instant began = scene.now().minusSeconds((long) lasted);
        return Stream.of(AlertName.THROUGHPUT_STALL, AlertName.TARGET_DOWN)
                        .anyMatch(name -> scene.alerts().hasFiredSince(name, began))
                && (lasted < (double) scene.window().toSeconds() || hasRecovered(scene, fall));
    }

    /** Whether those seconds of the last window that were not stalled are nearer to the old level than to the new. */
    private static boolean hasRecovered(Scene scene, Fall fall) {
        double[] working = Arrays.stream(scene.throughput(scene.window()))
                .filter(rate -> rate > ThroughputStall.STALLED_SHARE * fall.before())
                .toArray();
        return working.length > 0 && Stats.median(working) > (fall.before() + fall.after()) / 2;
    }

    /** After a restart, the level that was lost is taken to be the best that the run kept up for long before the alert. */
    private Fall recall(Scene scene, Alert firing) {
        Curve throughput = scene.course().curve(Metric.THROUGHPUT_TPS.of());
        double fired = scene.course().secondAt(firing.firedAt());
        double from = Math.min((scene.course().rateSince() + fired) / 2, Falls.warmUp(scene.course(), scene.window()));
        double[] quarters = throughput.blocks(from, fired, 4);
        int best = Math.max(0, Doubles.indexOf(quarters, Stats.max(quarters)));
        double quarter = (fired - from) / 4;
        return new Fall(
                shape,
                from + best * quarter,
                from + (best + 1) * quarter,
                quarters[best],
                quarters[best] * (1 - scene.thresholds().fall()),
                Math.max(scene.course().grain(), quarter / 4));
    }

    /** Load from elsewhere has not just eased off if each transaction now keeps a session busy for longer. */
    private static boolean isHeldUp(Stretch usual, Stretch slow) {
        double busy = Contrast.active(slow);
        return usual.tps() >= ThroughputStall.LEAST_WATCHED_TPS && busy >= 0.5 && busy >= 0.9 * Contrast.active(usual);
    }

    private static Severity severity(Scene scene, double size, double lasted, Explanation explanation) {
        double window = (double) scene.window().toSeconds();
        boolean outlasted = lasted >= Math.max((double) SLOW_SPELL.toSeconds(), SPELL_WINDOWS * window)
                || (size >= Fall.COLLAPSE && lasted >= Math.max(COLLAPSE_SECONDS, window / 2));
        boolean sure = explanation.blame() == Explanation.Blame.SERVER
                || (outlasted && (!scene.isWatched() || explanation.cause() != Cause.UNKNOWN));
        return size >= scene.thresholds().fall() && sure ? Severity.PROBLEM : Severity.NOTICE;
    }
}
