package io.pgsoak.diagnosis.throughput;

import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** Whether pgsoak, and not the server, held the load back over some time. */
public final class DriverSaturationCheck {
    /** Of the processors that pgsoak may use. Less is enough while the server's backends mostly wait for it. */
    private static final double FULL = 0.85;

    private static final double NEARLY_FULL = 0.65;
    private static final double MOSTLY_WAITING = 0.75;
    private static final double MIN_IDLE = 0.1;
    private static final double MAX_PAUSED = 0.1;

    private static final double LATE_SECONDS = 0.02;

    /** Clients that waited for fewer than this share of their transactions would have done more if they could. */
    private static final double SELDOM_WAITING = 0.1;

    private final ToDoubleFunction<SeriesKey> mean;
    private final double pausedShare;

    /**
     * Takes what was measured in that time.
     *
     * @param mean a counter's mean rate or a gauge's mean level; NaN if it is not known
     */
    public DriverSaturationCheck(ToDoubleFunction<SeriesKey> mean, double pausedShare) {
        this.mean = mean;
        this.pausedShare = pausedShare;
    }

    /** In the last interval of a run. */
    static DriverSaturationCheck over(DetectorContext context, Duration span) {
        Instant from = context.ago(span);
        return new DriverSaturationCheck(
                key -> context.level(key).isEmpty()
                        ? Double.NaN
                        : context.series(key).mean(from, context.now()),
                context.series(Metric.DRIVER_PAUSE_SECONDS.of()).sum(from, context.now()) / (double) span.toSeconds());
    }

    /** Why it was the limit, if it was. It never is under load from elsewhere, nor while nothing succeeds. */
    public Optional<Explanation> explain() {
        if (Double.isNaN(wakeUps()) || of(Metric.THROUGHPUT_TPS) == 0) {
            return Optional.empty();
        }
        // A busy driver that keeps to its rate has held nothing back.
        boolean wantsMore = wakeUps() < SELDOM_WAITING * of(Metric.THROUGHPUT_TPS);
        return paused().or(() -> wantsMore ? busy().or(this::crowding) : late());
    }

    /** How long after its due time a transaction was sent by a client that had been waiting for it, on average. */
    public double latenessSeconds() {
        return of(Metric.DRIVER_LATENESS_SECONDS) / wakeUps();
    }

    /** The share of those that were more than a millisecond late. */
    public double lateShare() {
        return mean.applyAsDouble(Metric.DRIVER_WAKE_UPS.of("late")) / wakeUps();
    }

    private Optional<Explanation> paused() {
        return pausedShare >= MAX_PAUSED
                ? elsewhere(
                        Cause.DRIVER_PAUSE,
                        "pgsoak was paused for " + Format.percent(pausedShare) + " of the time.",
                        "Give pgsoak more memory (-Xmx in JAVA_OPTS) or CPU.")
                : Optional.empty();
    }

    private Optional<Explanation> busy() {
        double cores = of(Metric.DRIVER_CORES);
        double used = of(Metric.DRIVER_CPU_SECONDS) / cores;
        if (of(Metric.DRIVERS_BUSIEST_RATIO) >= FULL) {
            return elsewhere(
                    Cause.HOST_CPU,
                    "The busiest driver used " + Format.percent(of(Metric.DRIVERS_BUSIEST_RATIO))
                            + " of its processors." + backends(),
                    "Add drivers, or give them more processors.");
        }
        return used >= (waiting() >= MOSTLY_WAITING ? NEARLY_FULL : FULL)
                ? elsewhere(
                        Cause.HOST_CPU,
                        "pgsoak used " + Format.percent(used) + " of its " + Format.count(Math.rint(cores), "processor")
                                + "." + backends(),
                        "Give pgsoak more processors.")
                : Optional.empty();
    }

    private Optional<Explanation> crowding() {
        double own = host("pgsoak");
        double server = host("postgres");
        double spare = host("idle") + host("iowait");
        return own >= server && own >= host("other") && spare <= MIN_IDLE * (own + server + spare)
                ? elsewhere(
                        Cause.HOST_CPU,
                        "The host had no processor to spare, and pgsoak took " + Format.number(own)
                                + " of them beside the server's " + Format.number(server) + "." + backends(),
                        "Run pgsoak on a machine of its own.")
                : Optional.empty();
    }

    private Optional<Explanation> late() {
        return latenessSeconds() >= LATE_SECONDS
                ? elsewhere(
                        Cause.HOST_CPU,
                        "pgsoak sent transactions " + Format.millis(latenessSeconds() * 1000)
                                + " late on average, and that counts in their latency.",
                        "Run pgsoak on a machine that has a processor free for it.")
                : Optional.empty();
    }

    private String backends() {
        return waiting() >= 0.5
                ? " The backends waited for it (ClientRead) " + Format.percent(waiting()) + " of the time."
                : "";
    }

    private double waiting() {
        return 1 - of(Metric.SESSIONS_ACTIVE) / of(Metric.CLIENTS_CONNECTED);
    }

    private double wakeUps() {
        return mean.applyAsDouble(Metric.DRIVER_WAKE_UPS.of("late"))
                + mean.applyAsDouble(Metric.DRIVER_WAKE_UPS.of("on_time"));
    }

    private double host(String use) {
        return mean.applyAsDouble(Metric.HOST_CPU_SECONDS.of(use));
    }

    private double of(Metric metric) {
        return mean.applyAsDouble(metric.of());
    }

    private static Optional<Explanation> elsewhere(Cause cause, String evidence, String advice) {
        return Optional.of(new Explanation(
                cause,
                Explanation.Blame.ELSEWHERE,
                evidence,
                "The server may do better than this run shows. " + advice));
    }
}
