package io.pgsoak.diagnosis.service;

import com.google.common.collect.Sets;
import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.diagnosis.stats.LatencyTrend;
import io.pgsoak.diagnosis.throughput.SlowPeriodComparison;
import io.pgsoak.diagnosis.throughput.ThroughputCauses;
import io.pgsoak.history.RunTrend;
import io.pgsoak.history.TrendSeries;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Severity;
import java.time.Instant;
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
public final class LatencyRising extends Detector {
    /** A busy host explains a rise of less than this many milliseconds well enough for nothing to be said. */
    private static final double HOST_NOISE_MILLIS = 25;

    /** The speed of storage comes and goes on many hosts, by up to this many. */
    private static final double STORAGE_NOISE_MILLIS = 100;

    /** A crowded host has slow periods. A rise that has no cause in the server counts there once it has lasted this long. */
    private static final double SLOW_PERIOD_SECONDS = 300;

    private static final Set<Cause> OF_STORAGE =
            Sets.immutableEnumSet(Cause.WAL_FLUSH, Cause.DISK_IO, Cause.CHECKPOINT);

    public LatencyRising() {
        super(AlertName.LATENCY_RISING, Timing::lasting);
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        // When less gets done, latency rises with it, and that has its own alerts.
        if (Stream.of(AlertName.THROUGHPUT_STALL, AlertName.TARGET_DOWN)
                        .anyMatch(name -> context.alerts().hasFiredSince(name, context.ago(context.window())))
                || !context.covers(context.window())
                || Stream.of(AlertName.RATE_NOT_MET, AlertName.THROUGHPUT_SHIFT, AlertName.THROUGHPUT_DECAY)
                        .anyMatch(context::isFiring)) {
            return List.of();
        }
        Map<String, Finding> findings = new TreeMap<>();
        // One from before the rate was changed has nothing left to be compared with.
        context.alerts().firing(name()).stream()
                .filter(alert -> context.trend().secondAt(alert.firedAt())
                        <= context.trend().rateSince())
                .forEach(alert -> findings.put(alert.subject(), Finding.clear(alert.subject())));
        for (LatencyTrend latency : LatencyTrend.all(context.trend(), context.window())) {
            evaluate(context, latency).ifPresent(finding -> findings.put(latency.type(), finding));
        }
        return List.copyOf(findings.values());
    }

    private Optional<Finding> evaluate(DetectorContext context, LatencyTrend latency) {
        Severity severity = severity(latency).orElse(null);
        if (severity == null) {
            boolean problem = context.alerts().firing(name()).stream()
                    .anyMatch(alert -> alert.subject().equals(latency.type()) && alert.isUnresolvedProblem());
            return problem && latency.isUp(1.25, 5) ? Optional.empty() : Optional.of(Finding.clear(latency.type()));
        }
        RunTrend trend = context.trend();
        double end = trend.seconds();
        double rise = latency.present() - latency.before();
        SlowPeriodComparison comparison = new SlowPeriodComparison(
                context,
                trend.between(latency.from(), latency.until()),
                trend.between(latency.lately(), end),
                context.now().minusSeconds((long) (end - latency.lately())),
                new SlowPeriodComparison.Slowdown(
                        latency.present() / latency.before(), rise, latency.perSecond() * rise));
        Explanation why = ThroughputCauses.explain(comparison);
        boolean slowPeriod = comparison.isHostCrowded()
                && !comparison.isHeldInTheServer()
                && why.blame() != Explanation.Blame.SERVER
                && !hasOutlastedSlowPeriod(trend, latency);
        if (slowPeriod || (why.blame() == Explanation.Blame.ELSEWHERE && !latency.isUp(1, HOST_NOISE_MILLIS))) {
            return Optional.of(Finding.clear(latency.type()));
        }
        boolean storage = OF_STORAGE.contains(why.cause())
                && !latency.isUp(1, latency.climbing() ? HOST_NOISE_MILLIS : STORAGE_NOISE_MILLIS);
        // Other programs may get busier for hours, and then each wait for a processor gets a little longer.
        boolean crowding =
                why.cause() == Cause.UNKNOWN && comparison.isDelayedByOthers() && !latency.isUp(1, HOST_NOISE_MILLIS);
        String advice = why.cause() != Cause.UNKNOWN
                ? why.advice()
                : "Run EXPLAIN (ANALYZE, BUFFERS) on its statements now, and on fresh data. Look for a scan whose cost grows with a table, and for a plan that has changed.";
        return Optional.of(new Explanation(why.cause(), why.blame(), why.evidence(), advice)
                .of(
                        latency.type(),
                        storage || crowding ? Severity.NOTICE : severity,
                        "Its mean latency rose " + latency.change() + " in " + Format.seconds(end - latency.from())
                                + (latency.climbing() ? ", and is still climbing." : ", and has stayed up.")));
    }

    private static boolean hasOutlastedSlowPeriod(RunTrend trend, LatencyTrend latency) {
        double from = trend.seconds() - SLOW_PERIOD_SECONDS;
        return from >= latency.lately()
                || (from >= latency.until()
                        && Arrays.stream(trend.curve(Metric.TRANSACTION_LATENCY_SECONDS.of(latency.type()))
                                        .blocks(from, trend.seconds(), 4))
                                .noneMatch(mean -> mean < 1.25 * latency.before()));
    }

    private static Optional<Severity> severity(LatencyTrend latency) {
        if ((latency.climbing() && latency.isUp(1.5, 5))
                || latency.hasStayedUp(2, 20)
                || latency.hasStayedUp(1.5, 100)
                || latency.isUp(4, 100)) {
            return Optional.of(Severity.PROBLEM);
        }
        return (latency.climbing() && latency.isUp(1.25, 2)) || latency.isUp(2, 10) || latency.isUp(1.3, 50)
                ? Optional.of(Severity.NOTICE)
                : Optional.empty();
    }

    @Override
    protected Optional<Instant> began(DetectorContext context, String subject) {
        TrendSeries means = context.trend().curve(Metric.TRANSACTION_LATENCY_SECONDS.of(subject));
        return LatencyTrend.all(context.trend(), context.window()).stream()
                .filter(latency -> latency.type().equals(subject))
                .findFirst()
                .flatMap(latency ->
                        context.trend().failingSince((from, to) -> means.mean(from, to) < 1.25 * latency.before()));
    }
}
