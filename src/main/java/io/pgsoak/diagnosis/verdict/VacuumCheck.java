package io.pgsoak.diagnosis.verdict;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Doubles;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.TrendSeries;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** The dead rows of every table, TOAST table and catalog are level, or are removed again and again. */
final class VacuumCheck {
    private static final int VACUUMS = 3;

    /**
     * A table whose dead rows rise by less than this share of its vacuum threshold in half a run, or by fewer than so many,
     * is kept clean by pruning, or is barely written. No run would be long enough to wait for its vacuum.
     */
    private static final double LEVEL_SHARE = 0.15;

    private static final double FEW_ROWS = 200;
    private static final double STOCK_THRESHOLD = 50;
    private static final double STOCK_SCALE_FACTOR = 0.2;
    private static final double NAPTIMES = 3;

    private final Evidence run;
    private final String table;
    private final TrendSeries dead;
    private final double end;
    private final double last;
    private final double threshold;

    private VacuumCheck(Evidence run, SeriesKey deadRows) {
        this.run = run;
        table = deadRows.subject();
        dead = run.trend().curve(deadRows);
        end = run.trend().seconds();
        last = run.last(deadRows);
        double known = run.last(Metric.VACUUM_TRIGGER_ROWS.of(table));
        threshold = Double.isNaN(known) ? Double.POSITIVE_INFINITY : known;
    }

    static Optional<Assessment> assess(Evidence run) {
        CheckAlerts problems = CheckAlerts.of(run, AlertName.HORIZON_HELD, AlertName.VACUUM_BEHIND);
        return problems.standing()
                .or(() -> CheckAlerts.of(run, AlertName.HORIZON_HELD)
                        .notice()
                        .map(text -> Assessment.notLevel(text, run)))
                .or(() -> run.totals().latest(Metric.DEAD_ROWS).keySet().stream()
                        .filter(key -> !run.verdictSettings().isSilenced(AlertName.VACUUM_BEHIND, key.subject()))
                        .flatMap(key -> new VacuumCheck(run, key).doubt().stream())
                        .max(Comparator.comparing(
                                doubt -> requireNonNullElse(doubt.needed(), ChronoUnit.FOREVER.getDuration()))))
                .or(() -> Optional.of(
                        run.has(Metric.DEAD_ROWS) || run.last(Metric.TABLES_WATCHED.of()) == 0
                                ? Assessment.ok("Dead rows are level in every table, after "
                                        + Format.count(run.total(Metric.AUTOVACUUMS), "autovacuum") + "."
                                        + problems.overcome())
                                : Assessment.unseen("Dead rows were not counted." + run.remedy("Dead rows"))));
    }

    private Optional<Assessment> doubt() {
        double half = run.startOfLast(0.5);
        double rise =
                dead.over(half, end).map(late -> late.last() - late.first()).orElse(0.0);
        String has = table + " has " + Format.count(last, "dead row");
        if (run.last(Metric.AUTOVACUUM_ENABLED.of(table)) == 0
                && vacuums(half) == 0
                && (rise > FEW_ROWS || last > threshold)) {
            return Optional.of(Assessment.unseen(has + ", and autovacuum is off for it."));
        }
        double uncounted =
                run.totals().latest(Metric.DEAD_ROWS_UNCOUNTED).getOrDefault(Metric.DEAD_ROWS_UNCOUNTED.of(table), 0.0);
        if (uncounted > Math.max(FEW_ROWS, 1.5 * threshold)) {
            return Optional.of(Assessment.unseen(has + ", and " + Format.number(uncounted)
                    + " more that resets of the statistics have hidden from autovacuum."));
        }
        return unserved(has).or(() -> rising(has)).or(() -> untried(has, rise));
    }

    private Optional<Assessment> unserved(String has) {
        double naptime = Math.min(60, run.last(Metric.AUTOVACUUM_NAPTIME_SECONDS.of()));
        double from = Math.min(run.startOfLast(1 / 3.0), end - NAPTIMES * naptime);
        return from >= 0 && vacuums(from) == 0 && lowest(from) > threshold
                ? longer(
                        has + ", and has been due for a vacuum for at least " + Format.seconds(end - from) + ".",
                        2 * end)
                : Optional.empty();
    }

    /** Even the fewest of late are more than the most in the first half. */
    private Optional<Assessment> rising(String has) {
        double peak = dead.over(run.trend().rateSince(), run.startOfLast(0.5))
                .map(Bucket::max)
                .orElse(Double.NaN);
        return lowest(run.startOfLast(0.25)) > Doubles.max(peak, 2 * threshold, FEW_ROWS)
                ? longer(has + ", up from at most " + Format.number(peak) + " in the first half of the run.", 2 * end)
                : Optional.empty();
    }

    /** Its dead rows head for a vacuum that has not been seen to work. */
    private Optional<Assessment> untried(String has, double rise) {
        double seen = vacuums(0);
        double live = run.last(Metric.LIVE_ROWS.of(table));
        double usual =
                Double.isNaN(live) ? threshold : Math.min(threshold, STOCK_THRESHOLD + STOCK_SCALE_FACTOR * live);
        boolean farOff = Double.isFinite(threshold) && threshold > 3 * usual + 5 * FEW_ROWS;
        boolean heading = farOff
                ? vacuums(run.startOfLast(1 / 3.0)) == 0
                        && rise > 5 * FEW_ROWS
                        && dead.over(0, end).orElseThrow().max() < 0.8 * threshold
                : seen == 0 && rise > Math.max(FEW_ROWS, LEVEL_SHARE * usual);
        if (heading) {
            double due = Double.isFinite(threshold) ? threshold : usual;
            // Until it reaches its threshold at that pace, and half as long again.
            return longer(
                    has + " and rising, and has not been vacuumed at its threshold of " + Format.number(due) + ".",
                    1.5 * (end + Math.max(0, due - last) / rise * (end - run.startOfLast(0.5))));
        }
        return seen > 0 && seen < VACUUMS && last > Math.max(FEW_ROWS, 1.5 * threshold)
                ? longer(
                        has + ", against a threshold of " + Format.number(threshold) + ", after only "
                                + Format.count(seen, "vacuum") + ".",
                        end * (VACUUMS + 1) / seen)
                : Optional.empty();
    }

    private static Optional<Assessment> longer(String evidence, double seconds) {
        return Optional.of(Assessment.tooShort(evidence, Duration.ofSeconds((long) seconds)));
    }

    private double lowest(double from) {
        return dead.over(from, end).map(Bucket::min).orElse(0.0);
    }

    private double vacuums(double from) {
        return Stream.of(Metric.AUTOVACUUMS, Metric.MANUAL_VACUUMS)
                .mapToDouble(counter -> run.trend().curve(counter.of(table)).sum(from, end))
                .sum();
    }
}
