package io.pgsoak.detect.throughput.cause;

import io.pgsoak.detect.Explanation;
import io.pgsoak.history.Stretch;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Cause;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The host's processors: taken by something else, slower than they were, or all in use. */
final class HostCpu {
    private static final List<String> USES = List.of("postgres", "pgsoak", "other", "steal", "iowait", "idle");
    private static final double LEAST_TAKEN = 0.1;
    private static final double MOST_IDLE = 0.25;

    /** A load that takes fewer processors than this, and has no session queued for one, is not held back by them. */
    private static final double MIN_LOAD_CORES = 0.15;

    private HostCpu() {}

    static Optional<Explanation> explainTaken(Contrast contrast) {
        Stretch slow = contrast.slow();
        Stretch usual = contrast.usual();
        // Waits for the disk grow under a CPU hog too, but not they alone.
        if (cores(slow) == 0
                || contrast.isLedBy(0.85, Wait.WAL, Wait.READ, Wait.WRITE)
                || contrast.waitsForNoProcessor()) {
            return Optional.empty();
        }
        Contrast.Slowdown slowdown = contrast.slowdown();
        if (slowdown != null) {
            return explainLatency(contrast, slowdown);
        }
        if (!needsProcessors(contrast)) {
            return Optional.empty();
        }
        // A rate that was never met would not have been with all the processors either.
        if (!contrast.hasUsual() && 1 - contrast.fall() < (1 - share(slow, "other", "steal")) / 2) {
            return Optional.empty();
        }
        double least = Math.max(LEAST_TAKEN, contrast.fall() / 4);
        double stolen = share(slow, "steal") - share(usual, "steal");
        double taken = share(slow, "other") - share(usual, "other");
        if (stolen >= least || (stolen + taken >= least && share(slow, "idle", "iowait") <= MOST_IDLE)) {

            return elsewhere(taken(contrast, stolen > taken) + ".");
        }
        return areSlower(contrast) ? slower(contrast) : Optional.empty();
    }

    /** A host that was busy all along can still get busier. What clears the server is that its own work is no more. */
    private static Optional<Explanation> explainLatency(Contrast contrast, Contrast.Slowdown slowdown) {
        Stretch slow = contrast.slow();
        SeriesKey server = Metric.HOST_CPU_SECONDS.of("postgres");
        boolean stolen = share(slow, "steal") >= LEAST_TAKEN;
        boolean crowded = isCrowded(slow);
        // On a crowded host all work takes more CPU time, pgsoak's too.
        double gauge = contrast.costRatio(Metric.HOST_CPU_SECONDS.of("pgsoak"));
        boolean moreWork = contrast.costRatio(server) >= 1.3 * (gauge > 1 ? gauge : 1)
                && slow.mean(server) - contrast.usual().mean(server) >= slowdown.sessions() / 10;

        if ((stolen || crowded) && slowdown.fitsABusyHost() && !moreWork) {
            return elsewhere(taken(contrast, !crowded) + ", and a transaction takes no more of the server's.");
        }
        return areSlower(contrast) ? slower(contrast) : Optional.empty();
    }

    /** Whether it had little to spare, and other programs took more than the server. */
    static boolean isCrowded(Stretch stretch) {
        return share(stretch, "idle", "iowait") <= MOST_IDLE && share(stretch, "other") > share(stretch, "postgres");
    }

    private static boolean needsProcessors(Contrast contrast) {
        return share(contrast.slow(), "postgres", "pgsoak") * cores(contrast.slow()) >= MIN_LOAD_CORES
                || contrast.extra(Wait.WORK) >= contrast.minSessions();
    }

    private static String taken(Contrast contrast, boolean byGuests) {
        return (byGuests ? "Other guests of the hypervisor" : "Other programs") + " took "
                + Words.percent(share(contrast.slow(), "other", "steal")) + " of the host's "
                + Words.count(Math.rint(cores(contrast.slow())), "processor")
                + contrast.against(Words.percent(share(contrast.usual(), "other", "steal")));
    }

    private static Optional<Explanation> slower(Contrast contrast) {
        return elsewhere("The same work takes more CPU time, in pgsoak (" + rise(contrast, "pgsoak")
                + ") as in the server (" + rise(contrast, "postgres") + "), so the processors themselves have slowed.");
    }

    static Optional<Explanation> explainExhausted(Contrast contrast) {
        Stretch slow = contrast.slow();
        // A load that runs flat out has always used all that there is.
        boolean hadRoom = !contrast.hasUsual() || share(contrast.usual(), "idle", "iowait") > MOST_IDLE;
        if (cores(slow) == 0
                || share(slow, "idle", "iowait") > MOST_IDLE
                || !hadRoom
                || contrast.waitsForNoProcessor()
                || share(slow, "postgres") < share(slow, "other")) {
            return Optional.empty();
        }
        return Optional.of(new Explanation(
                Cause.HOST_CPU,
                Explanation.Blame.UNSURE,
                "The host's " + Words.count(Math.rint(cores(slow)), "processor") + " were "
                        + Words.percent(1 - share(slow, "idle", "iowait")) + " busy, "
                        + Words.percent(share(slow, "postgres")) + " with the server.",
                "The server needs more processors for this load, or cheaper statements."));
    }

    /** pgsoak does the same for each transaction whatever the server's state, so its own cost gauges the processors. */
    static boolean areSlower(Contrast contrast) {
        double fall = contrast.fall();
        double needed = 1 / (1 - 0.7 * fall);
        return !contrast.scene().isWatched()
                && fall < 0.6
                && Stream.of("pgsoak", "postgres")
                        .allMatch(use -> contrast.costRatio(Metric.HOST_CPU_SECONDS.of(use)) >= needed);
    }

    private static Optional<Explanation> elsewhere(String evidence) {
        return Optional.of(
                new Explanation(
                        Cause.HOST_CPU,
                        Explanation.Blame.ELSEWHERE,
                        evidence,
                        "This does not count against the server, but it spoils the measurement. Run the soak on a quiet host with a fixed clock speed."));
    }

    private static String rise(Contrast contrast, String use) {
        return "+" + Words.percent(contrast.costRatio(Metric.HOST_CPU_SECONDS.of(use)) - 1);
    }

    private static double cores(Stretch stretch) {
        return USES.stream()
                .mapToDouble(use -> stretch.mean(Metric.HOST_CPU_SECONDS.of(use)))
                .sum();
    }

    private static double share(Stretch stretch, String... uses) {
        double used = Arrays.stream(uses)
                .mapToDouble(use -> stretch.mean(Metric.HOST_CPU_SECONDS.of(use)))
                .sum();
        return used == 0 ? 0 : used / cores(stretch);
    }
}
