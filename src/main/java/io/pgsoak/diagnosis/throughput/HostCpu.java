package io.pgsoak.diagnosis.throughput;

import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.history.AggregateInterval;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The host's processors: taken by something else, slower than they were, or all in use. */
final class HostCpu {
    private static final List<String> USES = List.of("postgres", "pgsoak", "other", "steal", "iowait", "idle");
    private static final double MIN_TAKEN = 0.1;
    private static final double MAX_IDLE = 0.25;

    /** A load that takes fewer processors than this, and has no session queued for one, is not held back by them. */
    private static final double MIN_LOAD_CORES = 0.15;

    private HostCpu() {}

    static Optional<Explanation> explainTaken(SlowPeriodComparison comparison) {
        AggregateInterval slow = comparison.slow();
        AggregateInterval usual = comparison.usual();
        // Waits for the disk grow under a CPU hog too, but not they alone.
        if (cores(slow) == 0
                || comparison.isLedBy(0.85, WaitKind.WAL, WaitKind.READ, WaitKind.WRITE)
                || comparison.waitsForNoProcessor()) {
            return Optional.empty();
        }
        SlowPeriodComparison.Slowdown slowdown = comparison.slowdown();
        if (slowdown != null) {
            return explainLatency(comparison, slowdown);
        }
        if (!needsProcessors(comparison)) {
            return Optional.empty();
        }
        // A rate that was never met would not have been with all the processors either.
        if (!comparison.hasUsual() && 1 - comparison.fall() < (1 - share(slow, "other", "steal")) / 2) {
            return Optional.empty();
        }
        double least = Math.max(MIN_TAKEN, comparison.fall() / 4);
        double stolen = share(slow, "steal") - share(usual, "steal");
        double taken = share(slow, "other") - share(usual, "other");
        if (stolen >= least || (stolen + taken >= least && share(slow, "idle", "iowait") <= MAX_IDLE)) {

            return elsewhere(taken(comparison, stolen > taken) + ".");
        }
        return areSlower(comparison) ? slower(comparison) : Optional.empty();
    }

    /** A host that was busy all along can still get busier. What clears the server is that its own work is no more. */
    private static Optional<Explanation> explainLatency(
            SlowPeriodComparison comparison, SlowPeriodComparison.Slowdown slowdown) {
        AggregateInterval slow = comparison.slow();
        SeriesKey server = Metric.HOST_CPU_SECONDS.of("postgres");
        boolean stolen = share(slow, "steal") >= MIN_TAKEN;
        boolean crowded = isCrowded(slow);
        // On a crowded host all work takes more CPU time, pgsoak's too.
        double gauge = comparison.costRatio(Metric.HOST_CPU_SECONDS.of("pgsoak"));
        boolean moreWork = comparison.costRatio(server) >= 1.3 * (gauge > 1 ? gauge : 1)
                && slow.mean(server) - comparison.usual().mean(server) >= slowdown.sessions() / 10;

        if ((stolen || crowded) && slowdown.fitsABusyHost() && !moreWork) {
            return elsewhere(taken(comparison, !crowded) + ", and a transaction takes no more of the server's.");
        }
        return areSlower(comparison) ? slower(comparison) : Optional.empty();
    }

    /** Whether it had little to spare, and other programs took more than the server. */
    static boolean isCrowded(AggregateInterval interval) {
        return share(interval, "idle", "iowait") <= MAX_IDLE && share(interval, "other") > share(interval, "postgres");
    }

    private static boolean needsProcessors(SlowPeriodComparison comparison) {
        return share(comparison.slow(), "postgres", "pgsoak") * cores(comparison.slow()) >= MIN_LOAD_CORES
                || comparison.extra(WaitKind.WORK, WaitKind.LWLOCK) >= comparison.minSessions();
    }

    private static String taken(SlowPeriodComparison comparison, boolean byGuests) {
        return (byGuests ? "Other guests of the hypervisor" : "Other programs") + " took "
                + Format.percent(share(comparison.slow(), "other", "steal")) + " of the host's "
                + Format.count(Math.rint(cores(comparison.slow())), "processor")
                + comparison.against(Format.percent(share(comparison.usual(), "other", "steal")));
    }

    private static Optional<Explanation> slower(SlowPeriodComparison comparison) {
        return elsewhere(
                "The same work takes more CPU time, in pgsoak (" + rise(comparison, "pgsoak") + ") as in the server ("
                        + rise(comparison, "postgres") + "), so the processors themselves have slowed.");
    }

    static Optional<Explanation> explainExhausted(SlowPeriodComparison comparison) {
        AggregateInterval slow = comparison.slow();
        // A load that runs flat out has always used all that there is.
        boolean hadIdleTime = !comparison.hasUsual() || share(comparison.usual(), "idle", "iowait") > MAX_IDLE;
        if (cores(slow) == 0
                || share(slow, "idle", "iowait") > MAX_IDLE
                || !hadIdleTime
                || comparison.waitsForNoProcessor()
                || share(slow, "postgres") < share(slow, "other")) {
            return Optional.empty();
        }
        return Optional.of(new Explanation(
                Cause.HOST_CPU,
                Explanation.Blame.UNSURE,
                "The host's " + Format.count(Math.rint(cores(slow)), "processor") + " were "
                        + Format.percent(1 - share(slow, "idle", "iowait")) + " busy, "
                        + Format.percent(share(slow, "postgres")) + " with the server.",
                "The server needs more processors for this load, or cheaper statements."));
    }

    /** pgsoak does the same for each transaction whatever the server's state, so its own cost gauges the processors. */
    static boolean areSlower(SlowPeriodComparison comparison) {
        double fall = comparison.fall();
        double needed = 1 / (1 - 0.7 * fall);
        return !comparison.context().isWatched()
                && fall < 0.6
                && Stream.of("pgsoak", "postgres")
                        .allMatch(use -> comparison.costRatio(Metric.HOST_CPU_SECONDS.of(use)) >= needed);
    }

    private static Optional<Explanation> elsewhere(String evidence) {
        return Optional.of(
                new Explanation(
                        Cause.HOST_CPU,
                        Explanation.Blame.ELSEWHERE,
                        evidence,
                        "This does not count against the server, but it spoils the measurement. Run the soak on a quiet host with a fixed clock speed."));
    }

    private static String rise(SlowPeriodComparison comparison, String use) {
        return "+" + Format.percent(comparison.costRatio(Metric.HOST_CPU_SECONDS.of(use)) - 1);
    }

    private static double cores(AggregateInterval interval) {
        return USES.stream()
                .mapToDouble(use -> interval.mean(Metric.HOST_CPU_SECONDS.of(use)))
                .sum();
    }

    static double share(AggregateInterval interval, String... uses) {
        double used = Arrays.stream(uses)
                .mapToDouble(use -> interval.mean(Metric.HOST_CPU_SECONDS.of(use)))
                .sum();
        return used == 0 ? 0 : used / cores(interval);
    }
}
