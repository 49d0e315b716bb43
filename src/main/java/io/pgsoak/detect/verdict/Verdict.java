package io.pgsoak.detect.verdict;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.analysis.Falls;
import io.pgsoak.analysis.Growth;
import io.pgsoak.analysis.Stats;
import io.pgsoak.analysis.forecast.FreezeOutlook;
import io.pgsoak.config.Terms;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.Course;
import io.pgsoak.history.FrameSum;
import io.pgsoak.model.Consistency;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Run;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Alert;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.alert.Severity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Whether the server can keep this load up. A fault is enough to say no; saying yes takes evidence.
 *
 * @param needed for a run that was too short, the duration that should settle it
 */
public record Verdict(
        Answer answer, String reason, @Nullable Duration needed) {
    /** The three answers. */
    public enum Answer implements Labelled {
        SUSTAINABLE,
        UNSUSTAINABLE,
        INCONCLUSIVE
    }

    private static final int BLOCKS = 15;
    /** Waste is level if it grew by less than this share of the database in the last third of the run. */
    private static final double LEVEL_WASTE = 0.02;
    /** Or by less than this, and by at most half as much as in the third before. */
    private static final double LEVELLING_WASTE = 0.05;

    private static final double TRIFLING_BYTES = 4 << 20;

    /**
     * What a verdict rests on.
     *
     * @param totals the whole run
     * @param freezes how many it saw
     */
    public record Evidence(
            Run run,
            Terms terms,
            FrameSum totals,
            Course course,
            List<Alert> alerts,
            List<Limit> limits,
            long freezes) {}

    public static Verdict of(Evidence evidence) {
        Verdict verdict = judge(evidence);
        return new Verdict(verdict.answer, verdict.reason + " " + freezing(evidence), verdict.needed);
    }

    private static Verdict judge(Evidence evidence) {
        Optional<String> fault = fault(evidence);
        if (fault.isPresent()) {
            return new Verdict(Answer.UNSUSTAINABLE, fault.get(), null);
        }
        Bucket load = evidence.totals().get(Metric.THROUGHPUT_TPS.of()).orElse(null);
        Optional<String> doubt = load == null || load.sum() == 0
                ? Optional.of("No transaction has finished."
                        + (requireNonNullElse(evidence.totals().total(Metric.TRANSACTION_ERRORS), 0L) > 0
                                ? " Those that were tried have failed, and the log says why."
                                : ""))
                : doubt(evidence, load.sum());
        if (load == null || doubt.isPresent()) {
            return new Verdict(Answer.INCONCLUSIVE, doubt.orElseThrow(), null);
        }
        Duration elapsed = Duration.ofSeconds((long) load.weight());
        Duration needed = Cycles.needed(evidence, elapsed);
        if (needed.compareTo(elapsed) > 0) {
            return tooShort(
                    "No problem stands, but " + Words.duration(elapsed)
                            + " is too short to show that vacuum and checkpoints keep up.",
                    needed,
                    "settle it.");
        }
        double atThisRate = (double) elapsed.toSeconds() - evidence.course().rateSince();
        if (atThisRate < (double) Cycles.SHORTEST.toSeconds()) {
            return tooShort(
                    "No problem stands, but the last "
                            + (evidence.course().step().isPresent() ? "step" : "rate") + " was held for only "
                            + Words.seconds(atThisRate) + ".",
                    Cycles.SHORTEST.plusSeconds((long) evidence.course().rateSince()),
                    "settle it.");
        }
        FrameSum totals = evidence.totals();
        return fall(evidence)
                .or(() -> swelling(evidence))
                .map(trend -> tooShort(trend, elapsed.multipliedBy(2), "show whether it levels off."))
                .orElseGet(() -> new Verdict(
                        Answer.SUSTAINABLE,
                        "Throughput held, bloat levelled off and vacuum kept up for " + Words.duration(elapsed)
                                + ", through "
                                + Words.count(requireNonNullElse(totals.total(Metric.CHECKPOINTS), 0L), "checkpoint")
                                + " and "
                                + Words.count(requireNonNullElse(totals.total(Metric.AUTOVACUUMS), 0L), "autovacuum")
                                + "." + overcome(evidence.alerts()),
                        null));
    }

    private static String overcome(List<Alert> alerts) {
        List<String> names = alerts.stream()
                .filter(alert -> alert.diagnosis().severity() == Severity.PROBLEM)
                .map(alert -> alert.name().label())
                .toList();
        return names.isEmpty()
                ? ""
                : " On the way it got over " + Words.count(names.size(), "problem") + ": "
                        + Words.list(names.stream().distinct().toList()) + ".";
    }

    /** Whether the run saw a freeze, which is the one cycle that a verdict does not wait for. */
    private static String freezing(Evidence evidence) {
        if (evidence.freezes() > 0) {
            return "The run saw " + Words.count(evidence.freezes(), "freeze") + " to prevent wraparound.";
        }
        OptionalDouble next = new FreezeOutlook(evidence.course(), evidence.terms()).untilFreeze();
        return "The run saw no freeze to prevent wraparound"
                + (next.isEmpty()
                        ? "."
                        : next.getAsDouble() < 1
                                ? " finish."
                                : "; at this pace one is due in " + Words.seconds(next.getAsDouble()) + ".");
    }

    private static Optional<String> fault(Evidence evidence) {
        Consistency consistency = evidence.run().consistency();
        if (consistency != null && !consistency.passed()) {
            return Optional.of("The data is inconsistent: it breaks "
                    + Words.count(consistency.failures().size(), "condition") + ".");
        }
        List<Alert> problems =
                evidence.alerts().stream().filter(Alert::isUnresolvedProblem).toList();
        List<Alert> findings = problems.stream()
                .filter(alert -> problems.stream().noneMatch(other -> other.id().equals(alert.root())))
                .toList();
        List<String> reasons = new ArrayList<>();
        if (!findings.isEmpty()) {
            reasons.add("Unresolved: "
                    + Words.list(findings.stream()
                            .map(alert -> alert.title()
                                    + (alert.diagnosis().cause() == Cause.UNKNOWN
                                            ? ""
                                            : " (" + alert.diagnosis().cause().label() + ")"))
                            .toList())
                    + ".");
        }
        evidence.limits().stream()
                .filter(limit -> Objects.equals(limit.passed(), false))
                .forEach(limit -> reasons.add(limit.text()));
        return reasons.isEmpty() ? Optional.empty() : Optional.of(String.join(" ", reasons));
    }

    /** What no longer run of the same kind would settle. */
    static Optional<String> doubt(Evidence evidence, double transactions) {
        FrameSum totals = evidence.totals();
        double unserved = (double) (requireNonNullElse(totals.total(Metric.TRANSACTION_ERRORS), 0L)
                + requireNonNullElse(totals.total(Metric.TRANSACTIONS_UNKNOWN), 0L)
                + requireNonNullElse(totals.total(Metric.TRANSACTIONS_DROPPED), 0L));
        if (unserved > transactions / 100) {
            return Optional.of("The load that was asked for was not carried: "
                    + Words.percent(unserved / (unserved + transactions))
                    + " of the transactions failed or were never started.");
        }
        if (evidence.alerts().stream()
                .anyMatch(alert -> alert.name() == AlertName.THROUGHPUT_STALL && alert.isFiring())) {
            return Optional.of("Throughput has stalled, and has not been seen to recover.");
        }
        return evidence.limits().stream()
                .filter(limit -> limit.passed() == null)
                .map(Limit::text)
                .findFirst();
    }

    /** Throughput that is not level yet. */
    static Optional<String> fall(Evidence evidence) {
        Course course = evidence.course();
        boolean scheduled = course.rateSince() == 0
                && evidence.totals().get(Metric.RATE_SCHEDULED_TPS.of()).isPresent();
        double end = course.seconds();
        double drift = Stats.drift(course.curve(Metric.THROUGHPUT_TPS.of())
                .blocks(Falls.warmUp(course, evidence.terms().window()), end, BLOCKS));
        if (drift <= -evidence.terms().fall() && !scheduled) {
            return Optional.of("Throughput fell by " + Words.percent(-drift) + ".");
        }
        return evidence.alerts().stream()
                .filter(alert -> alert.isFiring()
                        && (alert.name() == AlertName.THROUGHPUT_DECAY || alert.name() == AlertName.THROUGHPUT_SHIFT))
                .findFirst()
                .map(falling ->
                        "Throughput is below what it was (" + falling.name().label() + ").");
    }

    /** Waste that is not level yet. */
    static Optional<String> swelling(Evidence evidence) {
        Course course = evidence.course();
        double end = course.seconds();
        double size = course.curve(Metric.DATABASE_SIZE_BYTES.of()).last();
        if (Double.isNaN(size)) {
            return Optional.of("The size of the database is not known.");
        }
        double third = (end - course.rateSince()) / 3;
        double last = waste(evidence, end - third, end);
        boolean level = last <= Math.max(TRIFLING_BYTES, LEVEL_WASTE * size)
                || (last <= LEVELLING_WASTE * size && last <= waste(evidence, end - 2 * third, end - third) / 2);
        boolean measured = !course.curve(Metric.BLOAT_GROWTH_BYTES.of()).isEmpty();
        return level
                ? Optional.empty()
                : Optional.of((measured ? "Bloat" : "The database, whose bloat was not measured,") + " still grew by "
                        + Words.bytes(last) + " in the last " + Words.seconds(third) + ".");
    }

    /** The growth in a range that is neither live data, nor the working room that so much more live data needs. */
    private static double waste(Evidence evidence, double from, double to) {
        ToDoubleFunction<Metric> growth = gauge -> Growth.over(evidence.course().curve(gauge.of()), from, to)
                        .orElse(Growth.NONE)
                        .pace()
                * (to - from);
        Long live = evidence.totals().last(Metric.LIVE_BYTES.of());
        Long bloat = evidence.totals().last(Metric.BLOAT_BYTES.of());
        if (live == null || bloat == null) {
            return growth.applyAsDouble(Metric.DATABASE_SIZE_BYTES);
        }
        double room = Math.min(0.5, bloat.doubleValue() / Math.max(1, live.doubleValue()));
        return growth.applyAsDouble(Metric.BLOAT_GROWTH_BYTES)
                - room * Math.max(0, growth.applyAsDouble(Metric.LIVE_GROWTH_BYTES));
    }

    private static Verdict tooShort(String why, Duration needed, String outcome) {
        long step = needed.toHours() < 2 ? 900 : needed.toDays() < 2 ? 3600 : 86_400;
        Duration rounded = Duration.ofSeconds((needed.toSeconds() + step - 1) / step * step);
        return new Verdict(
                Answer.INCONCLUSIVE, why + " A run of " + Words.duration(rounded) + " should " + outcome, rounded);
    }
}
