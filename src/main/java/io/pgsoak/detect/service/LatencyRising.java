package io.pgsoak.detect.service;

import com.google.common.collect.Sets;
import io.pgsoak.analysis.LatencyTrend;
import io.pgsoak.detect.Detector;
import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Finding;
import io.pgsoak.detect.Scene;
import io.pgsoak.detect.throughput.cause.Contrast;
import io.pgsoak.detect.throughput.cause.ThroughputCauses;
import io.pgsoak.history.Course;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.alert.Severity;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A type of transaction takes ever longer, or has stepped up and stays there, while throughput holds. Slow but level is
 * healthy. A few milliseconds come and go on any host, so the less regular a rise is, the larger it must be.
 */
public final class LatencyRising implements Detector {
    /** A busy host explains a rise of less than this many milliseconds well enough for nothing to be said. */
    private static final double HOST_NOISE_MILLIS = 25;

    /** The speed of storage comes and goes on many hosts, by up to this many. */
    private static final double STORAGE_NOISE_MILLIS = 100;

    /** A crowded host has slow spells. A rise that has no cause in the server counts there once it has lasted this long. */
    private static final double SLOW_SPELL_SECONDS = 300;

    private static final Set<Cause> OF_STORAGE =
            Sets.immutableEnumSet(Cause.WAL_FLUSH, Cause.DISK_IO, Cause.CHECKPOINT);

    @Override
    public AlertName name() {
        return AlertName.LATENCY_RISING;
    }

    @Override
    public Timing timing(Duration window) {
        return Timing.lasting(window);
    }

    @Override
    public List<Finding> judge(Scene scene) {
        // When less gets done, latency rises with it, and that has its own alerts.
        if (Stream.of(AlertName.THROUGHPUT_STALL, AlertName.TARGET_DOWN)
                        .anyMatch(name -> scene.alerts().hasFiredSince(name, scene.ago(scene.window())))
                || !scene.covers(scene.window())
                || Stream.of(AlertName.RATE_NOT_MET, AlertName.THROUGHPUT_SHIFT, AlertName.THROUGHPUT_DECAY)
                        .anyMatch(scene::isFiring)) {
            return List.of();
        }
        Map<String, Finding> findings = new TreeMap<>();
        // One from before the rate was changed has nothing left to be compared with.
        scene.alerts().firing(name()).stream()
                .filter(alert -> scene.course().secondAt(alert.firedAt())
                        <= scene.course().rateSince())
                .forEach(alert -> findings.put(alert.subject(), Finding.clear(alert.subject())));
        for (LatencyTrend trend : LatencyTrend.all(scene.course(), scene.window())) {
            judge(scene, trend).ifPresent(finding -> findings.put(trend.type(), finding));
        }
        return List.copyOf(findings.values());
    }

    private Optional<Finding> judge(Scene scene, LatencyTrend trend) {
        Severity severity = severity(trend).orElse(null);
        if (severity == null) {
            boolean problem = scene.alerts().firing(name()).stream()
                    .anyMatch(alert -> alert.subject().equals(trend.type()) && alert.isUnresolvedProblem());
            return problem && trend.isUp(1.25, 5) ? Optional.empty() : Optional.of(Finding.clear(trend.type()));
        }
        Course course = scene.course();
        double end = course.seconds();
        double rise = trend.present() - trend.before();
        Contrast contrast = new Contrast(
                scene,
                course.between(trend.from(), trend.until()),
                course.between(trend.lately(), end),
                scene.now().minusSeconds((long) (end - trend.lately())),
                new Contrast.Slowdown(trend.present() / trend.before(), rise, trend.perSecond() * rise));
        Explanation why = ThroughputCauses.explain(contrast);
        boolean slowSpell = contrast.isHostCrowded()
                && !contrast.isHeldInTheServer()
                && why.blame() != Explanation.Blame.SERVER
                && !hasOutlastedASpell(course, trend);
        if (slowSpell || (why.blame() == Explanation.Blame.ELSEWHERE && !trend.isUp(1, HOST_NOISE_MILLIS))) {
            return Optional.of(Finding.clear(trend.type()));
        }
        boolean storage = OF_STORAGE.contains(why.cause())
                && !trend.isUp(1, trend.climbing() ? HOST_NOISE_MILLIS : STORAGE_NOISE_MILLIS);
        String advice = why.cause() != Cause.UNKNOWN
                ? why.advice()
                : "Run EXPLAIN (ANALYZE, BUFFERS) on its statements now, and on fresh data. Look for a scan whose cost grows with a table, and for a plan that has changed.";
        return Optional.of(new Explanation(why.cause(), why.blame(), why.evidence(), advice)
                .of(
                        trend.type(),
                        storage ? Severity.NOTICE : severity,
                        "Its mean latency rose " + trend.change() + " in " + Words.seconds(end - trend.from())
                                + (trend.climbing() ? ", and is still climbing." : ", and has stayed up.")));
    }

    private static boolean hasOutlastedASpell(Course course, LatencyTrend trend) {
        double from = course.seconds() - SLOW_SPELL_SECONDS;
        return from >= trend.lately()
                || (from >= trend.until()
                        && Arrays.stream(course.curve(Metric.TRANSACTION_LATENCY_SECONDS.of(trend.type()))
                                        .blocks(from, course.seconds(), 4))
                                .noneMatch(mean -> mean < 1.25 * trend.before()));
    }

    private static Optional<Severity> severity(LatencyTrend trend) {
        if ((trend.climbing() && trend.isUp(1.5, 5))
                || trend.hasStayedUp(2, 20)
                || trend.hasStayedUp(1.5, 100)
                || trend.isUp(4, 100)) {
            return Optional.of(Severity.PROBLEM);
        }
        return (trend.climbing() && trend.isUp(1.25, 2)) || trend.isUp(2, 10) || trend.isUp(1.3, 50)
                ? Optional.of(Severity.NOTICE)
                : Optional.empty();
    }
}
