package io.pgsoak.report.compare;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.pgsoak.diagnosis.stats.Estimate;
import io.pgsoak.diagnosis.stats.RepeatedEstimate;
import io.pgsoak.report.compare.Comparison.Finding;
import io.pgsoak.report.compare.Comparison.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One side against the first, in every measure.
 *
 * <p>Seven tests at 95% would call a third of all equal sides different, so the risk is a budget. Most of it goes to the
 * measure that the runs were made for, and the others share the rest. Where that measure differs, its part passes on
 * to them, which keeps the bound (the fallback procedure).
 */
final class SideComparison {
    static final double MAIN_RISK = 0.05;
    private static final double OTHERS_RISK = 0.015;

    /** Bloat of less than this share of the database is next to nothing. */
    private static final double LEAST = 0.01;

    /** At a fixed rate, less variation than this is only transactions that end in the next second. */
    private static final double EVEN = 0.05;

    private final List<Side> sides;
    private final int index;
    private final CompareOptions options;
    private final ComparedMeasure main;
    private final Map<ComparedMeasure, Value> values = new EnumMap<>(ComparedMeasure.class);

    SideComparison(List<Side> sides, int index, CompareOptions options) {
        this.sides = sides;
        this.index = index;
        this.options = options;
        main = hasFixedRate() || metTheRates() ? ComparedMeasure.P99 : ComparedMeasure.THROUGHPUT;
        int pairings = sides.size() - 1;
        values.put(main, evaluate(main, MAIN_RISK / pairings));
        List<ComparedMeasure> others = Arrays.stream(ComparedMeasure.values())
                .filter(measure -> measure != main && measure != ComparedMeasure.PER_DOLLAR)
                .toList();
        long tests = others.stream()
                .filter(measure -> repeats(0, measure) != null && repeats(index, measure) != null)
                .count();
        double risk = (OTHERS_RISK + (get(main).differs() ? MAIN_RISK : 0)) / pairings / (double) Math.max(1, tests);
        others.forEach(measure -> values.put(measure, evaluate(measure, risk)));
        // At one price this is the test of the throughput over again, and so takes none of the budget.
        values.put(
                ComparedMeasure.PER_DOLLAR,
                evaluate(ComparedMeasure.PER_DOLLAR, main == ComparedMeasure.P99 ? risk : MAIN_RISK / pairings));
    }

    Side base() {
        return sides.get(0);
    }

    Side side() {
        return sides.get(index);
    }

    /** The throughput or, where that is fixed, the latency. */
    ComparedMeasure main() {
        return main;
    }

    Value get(ComparedMeasure measure) {
        return requireNonNull(values.get(measure));
    }

    boolean baseHas(ComparedMeasure measure) {
        return repeats(0, measure) != null;
    }

    /** Whether both sides were held to the same rate. */
    boolean hasFixedRate() {
        List<ComparedRun> runs = runs().toList();
        return runs.stream().allMatch(ComparedRun::hasFixedRate)
                && runs.stream()
                                .map(run -> run.setting("workload/rate").doubleValue())
                                .distinct()
                                .count()
                        == 1;
    }

    /** Whether every run kept up with a fixed rate, be it the same or not. */
    boolean metTheRates() {
        return runs().allMatch(ComparedRun::metItsRate);
    }

    /** The loss that a measure may have. A limit that names it goes before the general one, and a later one wins. */
    @Nullable
    Double limit(ComparedMeasure measure) {
        Double general = null;
        Double own = null;
        for (CompareOptions.Limit limit : options.limits()) {
            if (limit.measure() == measure) {
                own = limit.fraction();
            } else if (limit.measure() == null && (measure == ComparedMeasure.THROUGHPUT || measure == main)) {
                general = limit.fraction();
            }
        }
        return own == null ? general : own;
    }

    private Stream<ComparedRun> runs() {
        return Stream.concat(base().runs().stream(), side().runs().stream());
    }

    private Value evaluate(ComparedMeasure measure, double risk) {
        double offset = offset(measure);
        RepeatedEstimate here = repeats(index, measure);
        RepeatedEstimate base = repeats(0, measure);
        RepeatedEstimate.Interval own = here == null ? null : here.interval(MAIN_RISK);
        RepeatedEstimate.Change change = index == 0 || here == null || base == null
                ? new RepeatedEstimate.Change(null, null, null)
                : withoutOffset(change(here, base, risk), base.value(), offset);
        double difference = here == null || base == null ? 0 : here.value() - base.value();
        Finding found = finding(measure, change.direction());
        String excuse = excuse(measure, found, difference);
        Finding finding = excuse == null ? found : Finding.NOT_JUDGED;
        Double fraction = change.fraction();
        Double limit = limit(measure);
        boolean beyondNothing = offset > 0 ? Math.abs(difference) > LEAST * offset : fraction != null;
        // A loss that cannot be put down to noise counts, also where the runs are too short to tell the noise.
        boolean regression = limit != null
                && (finding == Finding.WORSE || (finding == Finding.UNKNOWN && beyondNothing))
                && (fraction == null ? measure.loss(difference) > 0 : measure.loss(fraction) > limit);
        RepeatedEstimate.Interval interval = excuse == null ? change.interval() : null;
        String intervalText = interval == null ? "" : Value.words(interval.low(), interval.high());
        return new Value(
                here == null ? null : less(here.value(), offset),
                own == null ? null : less(own.low(), offset),
                own == null ? null : less(own.high(), offset),
                fraction,
                interval == null ? null : interval.low(),
                interval == null ? null : interval.high(),
                excuse != null || change.direction() == null ? null : 1 - risk,
                finding,
                regression,
                fraction == null ? "" : Value.words(fraction),
                intervalText,
                excuse != null ? excuse : words(finding, interval != null && intervalText.isEmpty()));
    }

    /** Why a figure says nothing of the side; null if it does. */
    private @Nullable String excuse(ComparedMeasure measure, Finding finding, double difference) {
        if (finding == Finding.BASE) {
            return null;
        }
        // A transaction that fails early is quick and cheap.
        boolean flattered = (finding == Finding.BETTER && hasManyErrors(side()))
                || (finding == Finding.WORSE && hasManyErrors(base()));
        if (flattered && (measure == ComparedMeasure.P50 || measure == ComparedMeasure.P99)) {
            return Value.FAILED;
        }
        boolean even = runs().map(run -> run.estimates().get(ComparedMeasure.VARIATION.key()))
                .allMatch(variation -> variation != null && variation.value() < EVEN);
        if ((measure == ComparedMeasure.THROUGHPUT || (measure == ComparedMeasure.VARIATION && even))
                && metTheRates()) {
            return Value.SET_BY_RATE;
        }
        return finding != Finding.NO_DETECTABLE_DIFFERENCE
                        && new Inheritance(base(), side()).explains(measure, difference)
                ? Value.INHERITED
                : null;
    }

    private static boolean hasManyErrors(Side side) {
        return side.runs().stream().anyMatch(run -> run.disruptions().errors() > run.transactions() / 10);
    }

    private static String words(Finding finding, boolean tooWide) {
        return tooWide
                ? Value.TOO_FEW
                : finding == Finding.BASE ? "" : finding.label().replace('_', ' ');
    }

    /**
     * What is added to every run's figure for the test. Added bloat is often next to nothing, and a ratio of two such
     * amounts is chance, so it is tested as the size that it would take one and the same database to.
     */
    private double offset(ComparedMeasure measure) {
        return measure != ComparedMeasure.BLOAT
                ? 0
                : base().runs().stream()
                        .mapToDouble(run -> Math.max(0, requireNonNullElse(run.startBytes(), 0L)))
                        .average()
                        .orElseThrow();
    }

    /** Bloat that comes all at once is uneven growth, but must not pass for noise as large as itself. */
    private static Estimate withOffset(Estimate estimate, double offset) {
        Estimate.Noise noise = estimate.noise();
        return offset == 0
                ? estimate
                : new Estimate(
                        Math.min(Long.MAX_VALUE, estimate.value()) + offset,
                        noise == null
                                ? null
                                : new Estimate.Noise(Math.min(noise.error(), LEAST * offset), noise.freedom()));
    }

    /** Of a base that is next to nothing there is no fraction. */
    private static RepeatedEstimate.Change withoutOffset(RepeatedEstimate.Change change, double base, double offset) {
        Double fraction = change.fraction();
        if (offset == 0 || fraction == null) {
            return change;
        }
        if (base - offset < LEAST * offset) {
            return new RepeatedEstimate.Change(null, null, change.direction());
        }
        double scale = base / (base - offset);
        RepeatedEstimate.Interval interval = change.interval();
        return new RepeatedEstimate.Change(
                Math.max(-1, fraction * scale),
                interval == null
                        ? null
                        : new RepeatedEstimate.Interval(Math.max(-1, interval.low() * scale), interval.high() * scale),
                change.direction());
    }

    private static double less(double value, double offset) {
        return offset == 0 ? value : Math.max(0, Math.rint(value - offset));
    }

    /** Slices spend half of the risk on all the looks before their time is up, and half on the last. */
    private RepeatedEstimate.Change change(RepeatedEstimate here, RepeatedEstimate base, double risk) {
        return switch (options.method()) {
            case SEPARATE_RUNS -> here.changeFrom(base, risk);
            case PAIRED_RUNS ->
                here.runs().size() == base.runs().size()
                        ? here.pairedChangeFrom(base, risk)
                        : here.changeFrom(base, risk);
            case PAIRED_SLICES ->
                options.early() ? here.sequentialChangeFrom(base, risk / 2) : here.pairedChangeFrom(base, risk / 2);
        };
    }

    private Finding finding(ComparedMeasure measure, @Nullable Integer direction) {
        if (index == 0) {
            return Finding.BASE;
        }
        if (direction == null) {
            return Finding.UNKNOWN;
        }
        if (direction == 0) {
            return Finding.NO_DETECTABLE_DIFFERENCE;
        }
        return measure.loss(direction) > 0 ? Finding.WORSE : Finding.BETTER;
    }

    /** Of those runs of a side that have the measure. */
    private @Nullable RepeatedEstimate repeats(int side, ComparedMeasure measure) {
        List<Estimate> known = new ArrayList<>();
        for (ComparedRun run : sides.get(side).runs()) {
            Estimate estimate = run.estimates()
                    .get((measure == ComparedMeasure.PER_DOLLAR ? ComparedMeasure.THROUGHPUT : measure).key());
            Double price =
                    options.prices().isEmpty() ? run.price() : options.prices().get(side);
            if (estimate != null && measure != ComparedMeasure.PER_DOLLAR) {
                known.add(withOffset(estimate, offset(measure)));
            } else if (estimate != null && price != null) {
                known.add(estimate.times(3600 / price));
            }
        }
        return known.isEmpty() ? null : new RepeatedEstimate(known);
    }
}
