package io.pgsoak.diagnosis.service;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.diagnosis.stats.Stats;
import io.pgsoak.history.RecentHistory;
import io.pgsoak.history.RecentSeries;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Counters;
import io.pgsoak.model.Format;
import io.pgsoak.model.IdKind;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Severity;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A counter will reach its limit: a problem if that falls within the run or within 30 days, and a notice within a year. */
public final class CounterRunningOut extends Detector {
    private static final Duration SOON = Duration.ofDays(30);
    private static final Duration IN_SIGHT = Duration.ofDays(365);
    private static final int BLOCKS = 8;
    private static final int MIN_FALLS = 5;

    public CounterRunningOut() {
        super(AlertName.COUNTER_RUNNING_OUT);
    }

    @Override
    public boolean canDowngrade() {
        return true;
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        Counters counters = context.recent()
                .fact(Counters.class)
                .map(RecentHistory.Seen::fact)
                .orElse(null);
        if (counters == null) {
            return List.of();
        }
        Map<String, Finding> findings = new TreeMap<>();
        context.allClear(name()).forEach(clear -> findings.put(clear.subject(), clear));
        for (Counters.Counter counter : counters.nearest()) {
            findings.remove(counter.subject());
            evaluate(context, counter)
                    .ifPresent(finding -> findings.put(counter.subject(), finding.confinedTo(counter.subject())));
        }
        return List.copyOf(findings.values());
    }

    private Optional<Finding> evaluate(DetectorContext context, Counters.Counter counter) {
        double left = context.series(counter.left()).last().orElse(Double.NaN);
        double pace = pace(context, counter.left());
        if (left == 0) {
            // One that nobody draws on any more harms nobody.
            boolean inUse = pace > 0
                    || counter.kind() != Cause.SEQUENCE
                    || context.isFiring(AlertName.ERRORS_RISING)
                    || context.alerts().problems(name()).stream()
                            .anyMatch(alert -> alert.subject().equals(counter.subject()));
            return Optional.of(explain(context, counter)
                    .of(
                            counter.subject(),
                            inUse ? Severity.PROBLEM : Severity.NOTICE,
                            counter.what() + " has run out, at " + Format.number(counter.limit()) + "."));
        }
        if (Double.isNaN(left) || Double.isNaN(pace)) {
            return Optional.empty();
        }
        double seconds = left / Math.max(0, pace);
        if (seconds > (double) IN_SIGHT.toSeconds()
                || (counter.kind() == Cause.MULTIXACT_MEMBERS && isFrozenFirst(context, seconds))) {
            return Optional.of(Finding.clear(counter.subject()));
        }
        Duration soon = Comparators.max(SOON, requireNonNullElse(context.left(), SOON));
        return Optional.of(explain(context, counter)
                .of(
                        counter.subject(),
                        seconds <= (double) soon.toSeconds() ? Severity.PROBLEM : Severity.NOTICE,
                        counter.what() + " has " + Format.number(left) + " of " + Format.number(counter.limit())
                                + " values left. At "
                                + Format.number(pace) + " a second it runs out in " + Format.seconds(seconds) + ", on "
                                + LocalDate.ofInstant(context.now().plusSeconds((long) seconds), ZoneOffset.UTC)
                                + "."));
    }

    /** The median of its paces in the second half of the run, so that one jump or one freeze is no pace. NaN if it is not known. */
    private static double pace(DetectorContext context, SeriesKey left) {
        double end = context.trend().seconds();
        double shortest = 2.0 * (double) context.window().toSeconds();
        for (double length = Math.max(shortest, end / 2);
                length >= shortest;
                length = length > shortest ? Math.max(shortest, length / 2) : 0) {
            double pace = medianFall(context.trend().curve(left).blocks(end - length, end, BLOCKS)) / (length / BLOCKS);
            if (!Double.isNaN(pace)) {
                return pace;
            }
        }
        // One that would not last until that is known is judged by its samples.
        RecentSeries samples = context.series(left);
        double[] values = samples.between(Instant.EPOCH, context.now());
        double seconds = (double) Duration.between(
                        samples.holdsSince(value -> true).orElse(context.now()),
                        samples.lastAt().orElse(context.now()))
                .toSeconds();
        double pace = medianFall(values) * (values.length - 1) / seconds;
        return samples.last().orElse(0) < pace * shortest ? pace : Double.NaN;
    }

    private static double medianFall(double[] values) {
        double[] falls = IntStream.range(1, values.length)
                .mapToDouble(i -> values[i - 1] - values[i])
                .filter(Double::isFinite)
                .toArray();
        return falls.length < MIN_FALLS ? Double.NaN : Stats.median(falls);
    }

    /** The freeze that the ids' age brings about frees their members too. */
    private static boolean isFrozenFirst(DetectorContext context, double seconds) {
        RunTrend trend = context.trend();
        double ids = context.level(IdKind.MULTIXACT.maxAge()).orElse(0)
                - context.level(IdKind.MULTIXACT.serverAge()).orElse(0);
        return ids > 0
                && ids / trend.curve(Metric.MULTIXACTS_ASSIGNED.of()).mean(trend.seconds() / 2, trend.seconds())
                        < seconds;
    }

    private static Explanation explain(DetectorContext context, Counters.Counter counter) {
        return switch (counter.kind()) {
            case MULTIXACT_MEMBERS ->
                new Explanation(
                        counter.kind(),
                        Explanation.Blame.SERVER,
                        "Members grow with the square of the transactions that lock one row at once, and the age of the multixact ids does not show them.",
                        "Have fewer transactions share a lock on one row, as a foreign key to a popular parent makes them. End old ones, VACUUM (FREEZE) the tables with the greatest mxid_age(relminmxid), and lower "
                                + context.settings().now("autovacuum_multixact_freeze_max_age") + ".");
            case TOAST_IDS ->
                new Explanation(
                        counter.kind(),
                        Explanation.Blame.TABLE,
                        "Writes slow down well before that, as they search for a free id.",
                        "Partition the table, since each partition has ids of its own, or delete old rows.");
            default -> new Explanation(counter.kind(), Explanation.Blame.TABLE, "", sequenceAdvice(counter));
        };
    }

    private static String sequenceAdvice(Counters.Counter counter) {
        String column = counter.column().isEmpty()
                ? ""
                : "Widen the column and all that refer to it. That rewrites their tables, and views on them must be dropped first: ALTER TABLE "
                        + counter.column() + " TYPE bigint; ";
        String sequence = counter.sequence().isEmpty()
                ? ""
                : "Raise the sequence's own limit: ALTER SEQUENCE " + counter.sequence()
                        + " AS bigint NO MINVALUE NO MAXVALUE;";
        return column.isEmpty() && sequence.isEmpty()
                ? "No integer is wider. Restart the sequence in a range that is not in use."
                : (column + sequence).strip();
    }
}
