package io.pgsoak.diagnosis.throughput;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.diagnosis.detect.CauseContext;
import io.pgsoak.history.AggregateInterval;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.time.Instant;
import java.util.Arrays;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Slow seconds against usual ones.
 *
 * @param usual of no time at all, where throughput has never been what it should be
 * @param from when the first slow second was
 * @param slowdown null unless it is latency that has got worse, and not throughput
 */
public record SlowPeriodComparison(
        CauseContext context,
        AggregateInterval usual,
        AggregateInterval slow,
        Instant from,
        @Nullable Slowdown slowdown) {
    /** Less than this many sessions in a wait, on average, explain nothing. */
    private static final double MIN_SESSIONS = 0.5;

    /** Waits are sampled once a second, which cannot tell fewer than this many from none. */
    private static final double MIN_SAMPLED_SESSIONS = 0.03;

    /**
     * A rise of latency.
     *
     * @param seconds by how much it rose
     * @param sessions how many more it keeps busy, on average
     */
    public record Slowdown(double ratio, double seconds, double sessions) {
        private static final double MAX_QUEUED_SECONDS = 0.25;
        private static final double MAX_RATIO = 3;

        /** A busy host adds only so much to a short transaction, and slows a long one only so many times. */
        boolean fitsABusyHost() {
            return seconds <= MAX_QUEUED_SECONDS || ratio <= MAX_RATIO;
        }
    }

    public SlowPeriodComparison(CauseContext context, AggregateInterval usual, AggregateInterval slow, Instant from) {
        this(context, usual, slow, from, null);
    }

    /** The share of the throughput that is missing, or of the speed of each transaction. */
    double fall() {
        return slowdown == null ? missing() : 1 - 1 / slowdown.ratio;
    }

    private double missing() {
        double wanted = hasUsual() ? usual.tps() : requireNonNullElse(context.rate(), 0.0);
        return wanted == 0 ? 1 : Math.max(0, 1 - slow.tps() / wanted);
    }

    /** How many more sessions a wait must hold to explain anything. */
    double minSessions() {
        return slowdown == null ? MIN_SESSIONS : Math.max(MIN_SAMPLED_SESSIONS, heldUp() / 3);
    }

    /** How many more sessions are busy. Latency also counts the time in a backlog, which keeps none busy. */
    double heldUp() {
        return slowdown == null ? extraAtTheHead() : Math.min(slowdown.sessions, Math.max(1, active(slow)));
    }

    boolean hasUsual() {
        return usual.seconds() > 0 && usual.tps() > 0;
    }

    boolean seesWaits() {
        return !slow.keys(Metric.WAIT_SECONDS).isEmpty();
    }

    /** How many more sessions are in some waits than the work that gets done would usually take. */
    double extra(WaitKind... waits) {
        return Arrays.stream(waits)
                .mapToDouble(wait -> Math.max(0, sessions(slow, wait) - sessions(usual, wait) * (1 - missing())))
                .sum();
    }

    /** Whether some waits hold the head of the queue. Those who wait for a row lock only stand behind it. */
    boolean isLedBy(double share, WaitKind... waits) {
        double extra = extra(waits);
        return extra >= minSessions() && extra >= share * extraAtTheHead();
    }

    /** How many more sessions work, or wait for anything but a row. */
    double extraAtTheHead() {
        return extra(WaitKind.values()) - extra(WaitKind.IDLE, WaitKind.ROW_LOCK);
    }

    /** Whether the time goes to sleeping or to waiting for a lock, which would be no faster on an idle host. */
    boolean waitsForNoProcessor() {
        double waiting = extra(WaitKind.IDLE, WaitKind.LOCK, WaitKind.NOTIFY, WaitKind.STANDBY);
        return waiting >= minSessions() && waiting >= extra(WaitKind.values()) / 2;
    }

    /** The same, where more sessions wait so than usual. A driver that stands still would leave fewer. */
    public boolean isHeldInTheServer() {
        return waitsForNoProcessor() && active(slow) - active(usual) >= minSessions();
    }

    /** Whether other programs take half of the host, while the server neither works nor waits more. Their bursts then delay it. */
    public boolean isDelayedByOthers() {
        return HostCpu.share(slow, "other", "steal") >= 0.5
                && !isHeldInTheServer()
                && HostCpu.share(slow, "postgres") - HostCpu.share(usual, "postgres") < 0.02;
    }

    public boolean isHostCrowded() {
        return HostCpu.isCrowded(slow);
    }

    /** A sentence on how many sessions were in some waits. */
    String waiting(String forWhat, WaitKind... waits) {
        ToDoubleFunction<AggregateInterval> sessions = interval -> Arrays.stream(waits)
                .mapToDouble(wait -> sessions(interval, wait))
                .sum();
        return "On average " + Format.count(rounded(sessions.applyAsDouble(slow)), "session") + " waited for " + forWhat
                + against(Format.number(rounded(sessions.applyAsDouble(usual)))) + ".";
    }

    /** The words that set a usual value beside a slow one, if there is one. */
    String against(String usualValue) {
        return hasUsual() ? ", against " + usualValue + " usually" : "";
    }

    /** By what factor a counter's increase for each transaction has grown; NaN if that is not known. */
    double costRatio(SeriesKey... counters) {
        return hasUsual() && slow.tps() > 0 ? cost(slow, counters) / cost(usual, counters) : Double.NaN;
    }

    static double cost(AggregateInterval interval, SeriesKey... counters) {
        return Arrays.stream(counters).mapToDouble(interval::mean).sum() / interval.tps();
    }

    private static double rounded(double sessions) {
        return sessions < MIN_SESSIONS ? Math.rint(100 * sessions) / 100 : tenths(sessions);
    }

    static double tenths(double value) {
        return Math.rint(10 * value) / 10;
    }

    /** The mean number of sessions that were running a statement. */
    static double active(AggregateInterval interval) {
        return Arrays.stream(WaitKind.values())
                .mapToDouble(wait -> sessions(interval, wait))
                .sum();
    }

    private static double sessions(AggregateInterval interval, WaitKind wait) {
        double samples = interval.weight(Metric.SESSIONS_ACTIVE.of());
        return interval.keys(Metric.WAIT_SECONDS).stream()
                .filter(key -> WaitKind.of(key.subject()) == wait)
                .mapToDouble(key ->
                        interval.sum(key) / Math.max(interval.weight(key), samples > 0 ? samples : interval.seconds()))
                .sum();
    }
}
