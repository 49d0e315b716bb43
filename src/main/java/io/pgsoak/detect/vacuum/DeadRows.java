package io.pgsoak.detect.vacuum;

import io.pgsoak.analysis.Stats;
import io.pgsoak.detect.Scene;
import io.pgsoak.detect.vacuum.cause.Backlog;
import io.pgsoak.detect.vacuum.cause.HorizonHolder;
import io.pgsoak.detect.vacuum.cause.TableActivity;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.Course;
import io.pgsoak.history.Curve;
import io.pgsoak.history.Series;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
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
    /** One vacuum has taken too long once this many triggers' worth of dead rows wait for it. */
    private static final double OVERRUN_TRIGGERS = 3;
    /** The peaks of a sawtooth are rising if each third of a span tops the one before by this factor. */
    private static final double RISING_PEAKS = 1.2;

    private static final double STILL_RISING_PEAKS = 1.08;
    /** Resets starve vacuum once they have lost this many triggers' worth of dead rows. */
    private static final double OVERRUN_BY_RESETS = 2;

    private static final int LONGEST_SPANS = 32;

    /** A sign of a backlog, and the sentence that shows it. */
    record Symptom(Backlog backlog, String text, double deadRows) {}

    private final Scene scene;
    private final String table;
    private final Duration span;
    private final Series series;
    private final double[] dead;
    private final double trigger;
    private final double last;
    private final double many;

    private DeadRows(Scene scene, String table, double[] dead, double trigger) {
        this.scene = scene;
        this.table = table;
        this.span = scene.vacuumSpan();
        this.series = scene.series(Metric.DEAD_ROWS.of(table));
        this.dead = dead;
        this.trigger = trigger;
        this.last = dead[dead.length - 1];
        this.many = (double) scene.thresholds().deadRows();
    }

    /** Empty where the table has not been sampled throughout. */
    static Optional<DeadRows> of(Scene scene, String table) {
        Series series = scene.series(Metric.DEAD_ROWS.of(table));
        Instant from = scene.ago(scene.vacuumSpan());
        double[] dead = series.between(from, scene.now());
        OptionalDouble trigger = scene.level(Metric.VACUUM_TRIGGER_ROWS.of(table));
        boolean throughout = dead.length >= 2
                && series.between(from.minus(scene.vacuumSpan()), from.plus(scene.interval())).length > 0;
        return throughout && trigger.isPresent()
                ? Optional.of(new DeadRows(scene, table, dead, trigger.getAsDouble()))
                : Optional.empty();
    }

    /** How a table with work left has been served in the last span. */
    static Backlog.Sign service(Scene scene, String table) {
        if (busy(scene, table) >= BUSY && vacuums(scene, table, scene.vacuumSpan()) < 3) {
            return Backlog.Sign.SLOW;
        }
        return vacuums(scene, table, scene.vacuumSpan()) == 0 ? Backlog.Sign.UNSERVED : Backlog.Sign.FUTILE;
    }

    Optional<Symptom> symptom() {
        return uncounted().or(this::counted);
    }

    private Optional<Symptom> counted() {
        if (last < many) {
            return risingPeaks();
        }
        if (last <= trigger) {
            return untriggered().or(this::risingPeaks);
        }
        return unserved().or(this::held).or(this::overrun).or(this::risingFoot).or(this::risingPeaks);
    }

    /** Whether the rows have come down, and no vacuum is anywhere near too slow. */
    boolean isWell() {
        double[] ages = scene.series(Metric.VACUUM_ELAPSED_SECONDS.of(table)).between(scene.ago(span), scene.now());
        boolean slow = ages.length == 0 ? busy(scene, table) == 1 : Stats.max(ages) >= 0.75 * (double) span.toSeconds();
        if (slow && Stats.max(dead) >= many && busy(scene, table) >= BUSY) {
            return false;
        }
        if (uncountedRows() + last > Math.max(many, trigger) && uncountedRows() > 0) {
            return false;
        }
        boolean cameDown = vacuums(scene, table, span) > 0 && Stats.hasFallen(dead, 0.9);
        return last < many || cameDown || (last <= trigger && last < wasteful());
    }

    /** One reset only delays a vacuum. It takes several to lose more rows than make one due. */
    private Optional<Symptom> uncounted() {
        double lost = uncountedRows();
        double[] lately = scene.series(Metric.DEAD_ROWS_UNCOUNTED.of(table)).between(Instant.EPOCH, scene.now());
        boolean repeated = Arrays.stream(lately).distinct().count() >= 2;
        return repeated
                        && lost > Math.max(many, OVERRUN_BY_RESETS * trigger)
                        && last <= trigger
                        && vacuums(scene, table, span) == 0
                ? Optional.of(new Symptom(
                        new Backlog(scene, table, Backlog.Sign.UNCOUNTED, span),
                        "At least " + Words.number(lost + last) + " rows are dead, against a trigger of "
                                + Words.number(trigger) + ", but the server counts " + Words.number(last)
                                + ". No vacuum has finished for " + Words.seconds(sinceVacuum()) + ".",
                        lost + last))
                : Optional.empty();
    }

    private double uncountedRows() {
        return new TableActivity(scene, table, span).uncountedRows();
    }

    private Optional<Symptom> unserved() {
        // A vacuum that has only just begun has yet to show what it can do.
        boolean begun = scene.series(Metric.VACUUM_RUNNING.of(table))
                        .holdsSince(running -> running > 0)
                        .isPresent()
                && !wasInterrupted();
        return Stats.min(dead) > trigger && vacuums(scene, table, span) == 0 && !begun
                ? symptom(
                        service(scene, table), span, "No vacuum has finished for " + Words.seconds(sinceVacuum()) + ".")
                : Optional.empty();
    }

    private double sinceVacuum() {
        Course course = scene.course();
        double last = course.curve(Metric.AUTOVACUUMS.of(table)).since(1);
        double seconds = course.seconds() - (Double.isNaN(last) ? 0 : last + course.grain());
        boolean byHand = scene.series(Metric.MANUAL_VACUUMS.of(table))
                .lastAt(count -> count > 0)
                .isPresent();
        return Math.max((double) span.toSeconds(), byHand ? 0 : seconds);
    }

    private boolean wasInterrupted() {
        double[] ages = scene.series(Metric.VACUUM_ELAPSED_SECONDS.of(table)).between(scene.ago(span), scene.now());
        return Stats.hasFallen(ages, 1);
    }

    /** Under a held horizon there is no need to wait and see. */
    private Optional<Symptom> held() {
        double vacuums = vacuums(scene, table, span);
        return vacuums >= 2
                        && last > dead[0]
                        && last == Stats.max(dead)
                        && HorizonHolder.find(scene, table).isPresent()
                ? symptom(
                        Backlog.Sign.FUTILE,
                        span,
                        rise(span) + ", though " + Words.count(vacuums, "vacuum") + " finished.")
                : Optional.empty();
    }

    private Optional<Symptom> overrun() {
        if (last < OVERRUN_TRIGGERS * trigger
                || last <= dead[0]
                || vacuums(scene, table, span) > 0
                || busy(scene, table) < 1) {
            return Optional.empty();
        }
        double elapsed = scene.level(Metric.VACUUM_ELAPSED_SECONDS.of(table)).orElse((double) span.toSeconds());
        // A table whose vacuums have always taken this long is in a sawtooth, if a high one.
        double end = scene.course().seconds();
        double earlierPeak = scene.course()
                .curve(Metric.DEAD_ROWS.of(table))
                .over(0, end - elapsed - scene.course().grain())
                .map(Bucket::max)
                .orElse(0.0);
        boolean known = !scene.alerts().hasFiredSince(AlertName.VACUUM_BEHIND, scene.since())
                && last < RISING_PEAKS * earlierPeak;
        return known
                ? Optional.empty()
                : symptom(
                        Backlog.Sign.SLOW,
                        span,
                        rise(span) + ", while one vacuum has run for " + Words.seconds(elapsed) + ".");
    }

    /** Each third must hold a nap and two samples, to show both the top and the foot of a sawtooth. */
    private Optional<Symptom> risingFoot() {
        Duration third = span.dividedBy(3).plus(scene.interval().multipliedBy(2));
        Duration whole = third.multipliedBy(3);
        double[] early = series.between(scene.ago(whole), scene.ago(whole).plus(third));
        double[] late = series.between(scene.ago(third), scene.now());
        double vacuums = vacuums(scene, table, whole);
        if (!scene.covers(whole)
                || early.length == 0
                || late.length < 2
                || vacuums < 3
                || vacuums(scene, table, third) == 0) {
            return Optional.empty();
        }
        double[] all = series.between(scene.ago(whole), scene.now());
        // Samples that beat against a fast sawtooth can rise for a while too, but not by all the rows that died.
        double died = new TableActivity(scene, table, whole).died();
        return Stats.min(late) > Math.max(Stats.max(early), 2 * trigger)
                        && last - all[0] > died / 2
                        && !HorizonHolder.isPending(scene, table)
                ? symptom(
                        Backlog.Sign.FUTILE,
                        span,
                        rise(whole) + ", though " + Words.count(vacuums, "vacuum") + " finished.")
                : Optional.empty();
    }

    /** A vacuum that loses slowly: it never rests, and each round ends higher. */
    private Optional<Symptom> risingPeaks() {
        if (Stats.max(dead) < Math.max(many, 2 * trigger) || busy(scene, table) < BUSY) {
            return Optional.empty();
        }
        Course course = scene.course();
        double end = course.seconds();
        Curve rows = course.curve(Metric.DEAD_ROWS.of(table));
        Curve rounds = course.curve(Metric.AUTOVACUUMS.of(table));
        Curve running = course.curve(Metric.VACUUM_RUNNING.of(table));
        double shortest = (double) span.toSeconds();
        boolean fires = scene.alerts().firing(AlertName.VACUUM_BEHIND).stream()
                .anyMatch(alert -> alert.subject().equals(table));
        double rise = fires ? STILL_RISING_PEAKS : RISING_PEAKS;
        for (double third = shortest; 3 * third <= Math.min(end, LONGEST_SPANS * shortest); third *= 1.5) {
            double[] peaks = new double[3];
            double[] loads = course.curve(Metric.THROUGHPUT_TPS.of()).blocks(end - 3 * third, end, 3);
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
                        Backlog.Sign.SLOW,
                        span,
                        "In " + Words.seconds(3 * third) + " their peaks rose from " + Words.number(peaks[0]) + " to "
                                + Words.number(peaks[2]) + ", through "
                                + Words.count(rounds.sum(end - 3 * third, end), "vacuum")
                                + " with hardly a pause.");
            }
        }
        return Optional.empty();
    }

    private Optional<Symptom> untriggered() {
        if (last < wasteful() || last <= dead[0] || vacuums(scene, table, span) > 0 || busy(scene, table) >= BUSY) {
            return Optional.empty();
        }
        // A trigger that has been reached, and has done its work, makes a sawtooth.
        double peak = scene.course()
                .curve(Metric.DEAD_ROWS.of(table))
                .over(0, scene.course().seconds())
                .map(Bucket::max)
                .orElse(0.0);
        return peak > 0.8 * trigger && peak > last
                ? Optional.empty()
                : symptom(
                        Backlog.Sign.UNTRIGGERED,
                        span,
                        rise(span) + ", beside " + Words.number(live()) + " live rows.");
    }

    private double wasteful() {
        double wasteful = scene.thresholds().deadShare() * live();
        // A trigger that is only a little above that is about to do its work.
        return trigger > 1.5 * wasteful ? wasteful : Double.POSITIVE_INFINITY;
    }

    private double live() {
        return scene.series(Metric.LIVE_ROWS.of(table)).last().orElse(Double.POSITIVE_INFINITY);
    }

    private String rise(Duration over) {
        return "They are up from " + Words.number(series.between(scene.ago(over), scene.now())[0]) + " in "
                + Words.duration(over);
    }

    private Optional<Symptom> symptom(Backlog.Sign sign, Duration over, String text) {
        return Optional.of(new Symptom(
                new Backlog(scene, table, sign, over),
                Words.number(last) + " dead rows, against a trigger of " + Words.number(trigger) + ". " + text,
                last));
    }

    private static double busy(Scene scene, String table) {
        return scene.series(Metric.VACUUM_RUNNING.of(table)).mean(scene.ago(scene.vacuumSpan()), scene.now());
    }

    static double vacuums(Scene scene, String table, Duration over) {
        return new TableActivity(scene, table, over).vacuums();
    }
}
