package io.pgsoak.diagnosis.vacuum;

import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.stats.Stats;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.RecentSeries;
import io.pgsoak.history.RunTrend;
import io.pgsoak.history.TrendSeries;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.IntPredicate;

/** One table's dead rows of late, and what they say of its vacuums. A sawtooth is healthy, however high it sits. */
final class DeadRows {
    /** A table is being vacuumed most of the time from this share of the samples. */
    private static final double BUSY = 0.7;
    /** One vacuum has taken too long once this many times the vacuum threshold of dead rows wait for it. */
    private static final double OVERRUN_THRESHOLDS = 3;
    /** The peaks of a sawtooth are rising if each third of a span tops the one before by this factor. */
    private static final double RISING_PEAKS = 1.2;

    private static final double STILL_RISING_PEAKS = 1.08;
    /** Resets starve vacuum once they have lost this many times the vacuum threshold of dead rows. */
    private static final double OVERRUN_BY_RESETS = 2;

    private static final int MAX_SPANS = 32;

    /** A sign of a backlog, and the sentence that shows it. */
    record Symptom(VacuumBacklog backlog, String text, double deadRows) {}

    private final DetectorContext context;
    private final String table;
    private final Duration span;
    private final RecentSeries series;
    private final double[] dead;
    private final double threshold;
    private final double last;
    private final double many;

    private DeadRows(DetectorContext context, String table, double[] dead, double threshold) {
        this.context = context;
        this.table = table;
        this.span = context.vacuumPeriod();
        this.series = context.series(Metric.DEAD_ROWS.of(table));
        this.dead = dead;
        this.threshold = threshold;
        this.last = dead[dead.length - 1];
        this.many = (double) context.thresholds().deadRows();
    }

    /** Empty where the table has not been sampled throughout. */
    static Optional<DeadRows> of(DetectorContext context, String table) {
        RecentSeries series = context.series(Metric.DEAD_ROWS.of(table));
        Instant from = context.ago(context.vacuumPeriod());
        double[] dead = series.between(from, context.now());
        OptionalDouble threshold = context.level(Metric.VACUUM_TRIGGER_ROWS.of(table));
        boolean throughout = dead.length >= 2
                && series.between(from.minus(context.vacuumPeriod()), from.plus(context.interval())).length > 0;
        return throughout && threshold.isPresent()
                ? Optional.of(new DeadRows(context, table, dead, threshold.getAsDouble()))
                : Optional.empty();
    }

    /** How a table with work left has been served in the last span. */
    static VacuumBacklog.Sign service(DetectorContext context, String table) {
        if (busy(context, table) >= BUSY && vacuums(context, table, context.vacuumPeriod()) < 3) {
            return VacuumBacklog.Sign.SLOW;
        }
        return vacuums(context, table, context.vacuumPeriod()) == 0
                ? VacuumBacklog.Sign.UNSERVED
                : VacuumBacklog.Sign.NOTHING_REMOVED;
    }

    Optional<Symptom> symptom() {
        return uncounted().or(this::counted);
    }

    private Optional<Symptom> counted() {
        if (last < many) {
            return risingPeaks();
        }
        if (last <= threshold) {
            return untriggered().or(this::risingPeaks);
        }
        return unserved()
                .or(this::held)
                .or(this::overrun)
                .or(this::risingTrough)
                .or(this::risingPeaks);
    }

    /** Whether the rows have come down, and no vacuum is anywhere near too slow. */
    boolean isWell() {
        double[] ages =
                context.series(Metric.VACUUM_ELAPSED_SECONDS.of(table)).between(context.ago(span), context.now());
        boolean slow =
                ages.length == 0 ? busy(context, table) == 1 : Stats.max(ages) >= 0.75 * (double) span.toSeconds();
        if (slow && Stats.max(dead) >= many && busy(context, table) >= BUSY) {
            return false;
        }
        if (uncountedRows() + last > Math.max(many, threshold) && uncountedRows() > 0) {
            return false;
        }
        boolean cameDown = vacuums(context, table, span) > 0 && Stats.hasFallen(dead, 0.9);
        return last < many || cameDown || (last <= threshold && last < bloated());
    }

    /** One reset only delays a vacuum. It takes several to lose more rows than make one due. */
    private Optional<Symptom> uncounted() {
        double lost = uncountedRows();
        double[] lately = context.series(Metric.DEAD_ROWS_UNCOUNTED.of(table)).between(Instant.EPOCH, context.now());
        boolean repeated = Arrays.stream(lately).distinct().count() >= 2;
        return repeated
                        && lost > Math.max(many, OVERRUN_BY_RESETS * threshold)
                        && last <= threshold
                        && vacuums(context, table, span) == 0
                ? Optional.of(new Symptom(
                        new VacuumBacklog(context, table, VacuumBacklog.Sign.UNCOUNTED, span),
                        "At least " + Format.number(lost + last) + " rows are dead, against a vacuum threshold of "
                                + Format.number(threshold) + ", but the server counts " + Format.number(last)
                                + ". No vacuum has finished for " + Format.seconds(sinceVacuum()) + ".",
                        lost + last))
                : Optional.empty();
    }

    private double uncountedRows() {
        return new TableActivity(context, table, span).uncountedRows();
    }

    private Optional<Symptom> unserved() {
        // A vacuum that has only just begun has yet to show what it can do.
        boolean begun = context.series(Metric.VACUUM_RUNNING.of(table))
                        .holdsSince(running -> running > 0)
                        .isPresent()
                && !wasInterrupted();
        return Stats.min(dead) > threshold && vacuums(context, table, span) == 0 && !begun
                ? symptom(
                        service(context, table),
                        span,
                        "No vacuum has finished for " + Format.seconds(sinceVacuum()) + ".")
                : Optional.empty();
    }

    private double sinceVacuum() {
        RunTrend trend = context.trend();
        double last = trend.curve(Metric.AUTOVACUUMS.of(table)).since(1);
        double seconds = trend.seconds() - (Double.isNaN(last) ? 0 : last + trend.resolution());
        boolean byHand = context.series(Metric.MANUAL_VACUUMS.of(table))
                .lastAt(count -> count > 0)
                .isPresent();
        return Math.max((double) span.toSeconds(), byHand ? 0 : seconds);
    }

    private boolean wasInterrupted() {
        double[] ages =
                context.series(Metric.VACUUM_ELAPSED_SECONDS.of(table)).between(context.ago(span), context.now());
        return Stats.hasFallen(ages, 1);
    }

    /** Under a held horizon there is no need to wait and see. */
    private Optional<Symptom> held() {
        double vacuums = vacuums(context, table, span);
        return vacuums >= 2
                        && last > dead[0]
                        && last == Stats.max(dead)
                        && HorizonHolder.find(context, table).isPresent()
                ? symptom(
                        VacuumBacklog.Sign.NOTHING_REMOVED,
                        span,
                        rise(span) + ", though " + Format.count(vacuums, "vacuum") + " finished.")
                : Optional.empty();
    }

    private Optional<Symptom> overrun() {
        if (last < OVERRUN_THRESHOLDS * threshold
                || last <= dead[0]
                || vacuums(context, table, span) > 0
                || busy(context, table) < 1) {
            return Optional.empty();
        }
        double elapsed = context.level(Metric.VACUUM_ELAPSED_SECONDS.of(table)).orElse((double) span.toSeconds());
        // A table whose vacuums have always taken this long is in a sawtooth, if a high one.
        double end = context.trend().seconds();
        double earlierPeak = context.trend()
                .curve(Metric.DEAD_ROWS.of(table))
                .over(0, end - elapsed - context.trend().resolution())
                .map(Bucket::max)
                .orElse(0.0);
        boolean known = !context.alerts().hasFiredSince(AlertName.VACUUM_BEHIND, context.since())
                && last < RISING_PEAKS * earlierPeak;
        return known
                ? Optional.empty()
                : symptom(
                        VacuumBacklog.Sign.SLOW,
                        span,
                        rise(span) + ", while one vacuum has run for " + Format.seconds(elapsed) + ".");
    }

    /** Each third must hold a naptime and two samples, to show both the top and the foot of a sawtooth. */
    private Optional<Symptom> risingTrough() {
        Duration third = span.dividedBy(3).plus(context.interval().multipliedBy(2));
        Duration whole = third.multipliedBy(3);
        double[] early = series.between(context.ago(whole), context.ago(whole).plus(third));
        double[] late = series.between(context.ago(third), context.now());
        double vacuums = vacuums(context, table, whole);
        if (!context.covers(whole)
                || early.length == 0
                || late.length < 2
                || vacuums < 3
                || vacuums(context, table, third) == 0) {
            return Optional.empty();
        }
        double[] all = series.between(context.ago(whole), context.now());
        // Samples that beat against a fast sawtooth can rise for a while too, but not by all the rows that died.
        double died = new TableActivity(context, table, whole).died();
        return Stats.min(late) > Math.max(Stats.max(early), 2 * threshold)
                        && last - all[0] > died / 2
                        && !HorizonHolder.isPending(context, table)
                ? symptom(
                        VacuumBacklog.Sign.NOTHING_REMOVED,
                        span,
                        rise(whole) + ", though " + Format.count(vacuums, "vacuum") + " finished.")
                : Optional.empty();
    }

    /** A vacuum that loses slowly: it never rests, and each round ends higher. */
    private Optional<Symptom> risingPeaks() {
        if (Stats.max(dead) < Math.max(many, 2 * threshold) || busy(context, table) < BUSY) {
            return Optional.empty();
        }
        RunTrend trend = context.trend();
        double end = trend.seconds();
        TrendSeries rows = trend.curve(Metric.DEAD_ROWS.of(table));
        TrendSeries rounds = trend.curve(Metric.AUTOVACUUMS.of(table));
        TrendSeries running = trend.curve(Metric.VACUUM_RUNNING.of(table));
        double shortest = (double) span.toSeconds();
        boolean fires = context.alerts().firing(AlertName.VACUUM_BEHIND).stream()
                .anyMatch(alert -> alert.subject().equals(table));
        double rise = fires ? STILL_RISING_PEAKS : RISING_PEAKS;
        for (double third = shortest; 3 * third <= Math.min(end, MAX_SPANS * shortest); third *= 1.5) {
            double[] peaks = new double[3];
            double[] loads = trend.curve(Metric.THROUGHPUT_TPS.of()).blocks(end - 3 * third, end, 3);
            boolean cycles = running.mean(end - 2 * third, end) >= BUSY;
            for (int part = 0; part < 3; part++) {
                double from = end - (3 - part) * third;
                peaks[part] = rows.over(from, from + third).map(Bucket::max).orElse(Double.NaN);
                cycles &= rounds.sum(from, from + third) > 0;
            }
            // More load makes higher peaks too, without vacuum being any slower.
            IntPredicate rose = part ->
                    peaks[part] >= rise * peaks[part - 1] * Math.max(1, loads[part] / Math.max(1, loads[part - 1]));
            if (cycles && rose.test(1) && rose.test(2)) {
                return symptom(
                        VacuumBacklog.Sign.SLOW,
                        span,
                        "In " + Format.seconds(3 * third) + " their peaks rose from " + Format.number(peaks[0]) + " to "
                                + Format.number(peaks[2]) + ", through "
                                + Format.count(rounds.sum(end - 3 * third, end), "vacuum")
                                + " with hardly a pause.");
            }
        }
        return Optional.empty();
    }

    private Optional<Symptom> untriggered() {
        if (last < bloated() || last <= dead[0] || vacuums(context, table, span) > 0 || busy(context, table) >= BUSY) {
            return Optional.empty();
        }
        // A vacuum threshold that has been reached, and has done its work, makes a sawtooth.
        double peak = context.trend()
                .curve(Metric.DEAD_ROWS.of(table))
                .over(0, context.trend().seconds())
                .map(Bucket::max)
                .orElse(0.0);
        return peak > 0.8 * threshold && peak > last
                ? Optional.empty()
                : symptom(
                        VacuumBacklog.Sign.UNTRIGGERED,
                        span,
                        rise(span) + ", beside " + Format.number(live()) + " live rows.");
    }

    private double bloated() {
        double bloated = context.thresholds().deadShare() * live();
        // A vacuum threshold that is only a little above that is about to do its work.
        return threshold > 1.5 * bloated ? bloated : Double.POSITIVE_INFINITY;
    }

    private double live() {
        return context.series(Metric.LIVE_ROWS.of(table)).last().orElse(Double.POSITIVE_INFINITY);
    }

    private String rise(Duration over) {
        return "They are up from " + Format.number(series.between(context.ago(over), context.now())[0]) + " in "
                + Format.duration(over);
    }

    private Optional<Symptom> symptom(VacuumBacklog.Sign sign, Duration over, String text) {
        return Optional.of(new Symptom(
                new VacuumBacklog(context, table, sign, over),
                Format.number(last) + " dead rows, against a vacuum threshold of " + Format.number(threshold) + ". "
                        + text,
                last));
    }

    private static double busy(DetectorContext context, String table) {
        return context.series(Metric.VACUUM_RUNNING.of(table)).mean(context.ago(context.vacuumPeriod()), context.now());
    }

    static double vacuums(DetectorContext context, String table, Duration over) {
        return new TableActivity(context, table, over).vacuums();
    }
}
