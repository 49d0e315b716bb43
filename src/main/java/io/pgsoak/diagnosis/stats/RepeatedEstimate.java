package io.pgsoak.diagnosis.stats;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.hipparchus.distribution.continuous.TDistribution;
import org.hipparchus.stat.StatUtils;
import org.hipparchus.util.MathArrays;
import org.jspecify.annotations.Nullable;

/**
 * What one or more runs of one configuration say of a quantity. Noise between runs is a factor more than an amount, so
 * the arithmetic is done on logarithms, unless a value is 0.
 */
public record RepeatedEstimate(List<Estimate> runs) {
    /** No change is known better than this. It is what a latency histogram resolves. */
    private static final double MIN_MARGIN = 0.01;

    /** A factor of a million either way says all that a wider interval would. */
    private static final double WIDEST_MARGIN = Math.log(1e6);

    public RepeatedEstimate {
        checkArgument(!runs.isEmpty(), "no runs");
        runs = List.copyOf(runs);
    }

    /** A confidence interval. */
    public record Interval(double low, double high) {}

    /**
     * How one configuration differs from another.
     *
     * @param fraction of the other's value; null if that is 0
     * @param direction 1 or -1 if noise does not explain the change, 0 if it may, null if the noise is not known
     */
    public record Change(
            @Nullable Double fraction,
            @Nullable Interval interval,
            @Nullable Integer direction) {}

    /** The geometric mean. */
    public double value() {
        if (runs.size() == 1) {
            return runs.get(0).value();
        }
        return isPositive() ? Math.exp(mean(true)) : mean(false);
    }

    /** The interval that misses the true value with the given chance. */
    public @Nullable Interval interval(double risk) {
        boolean log = isPositive();
        Estimate.Noise noise = noise(log);
        if (noise == null) {
            return null;
        }
        double margin = margin(noise, risk);
        double factor = Math.exp(Math.min(WIDEST_MARGIN, margin));
        return log
                ? new Interval(value() / factor, value() * factor)
                : new Interval(Math.max(0, value() - margin), value() + margin);
    }

    /** The change from a base, which is given a direction wrongly with the given chance. */
    public Change changeFrom(RepeatedEstimate base, double risk) {
        boolean log = isPositive() && base.isPositive();
        Estimate.Noise noise = noiseOfDifference(base, log);
        return change(base, log, noise == null ? Double.NaN : margin(noise, risk));
    }

    /** The same where each run has its partner among the base's, so that what both of a pair met cancels out. */
    public Change pairedChangeFrom(RepeatedEstimate base, double risk) {
        return paired(base, pairs -> new TDistribution(pairs - 1).inverseCumulativeProbability(1 - risk / 2));
    }

    /** The same with an interval that holds at every number of pairs at once, so that it may decide when to stop. */
    public Change sequentialChangeFrom(RepeatedEstimate base, double risk) {
        return paired(base, pairs -> ConfidenceSequence.standardErrors(pairs, risk));
    }

    private Change paired(RepeatedEstimate base, IntToDoubleFunction standardErrors) {
        boolean log = isPositive() && base.isPositive();
        int pairs = runs.size();
        if (pairs < 2 || pairs != base.runs.size()) {
            return change(base, log, Double.NaN);
        }
        double variance = StatUtils.variance(MathArrays.ebeSubtract(values(log), base.values(log)));
        double errors = standardErrors.applyAsDouble(pairs);
        return change(base, log, Double.isInfinite(errors) ? Double.NaN : errors * Math.sqrt(variance / pairs));
    }

    /** Takes half the width of the interval; NaN if the noise is not known. */
    private Change change(RepeatedEstimate base, boolean log, double reach) {
        double from = base.mean(log);
        double difference = mean(log) - from;
        Double fraction = log ? Double.valueOf(Math.expm1(difference)) : from == 0 ? null : difference / from;
        if (Double.isNaN(reach)) {
            return new Change(fraction, null, null);
        }
        double margin = Math.max(reach, MIN_MARGIN * (log ? 1 : from));
        int direction = Math.abs(difference) > margin ? (int) Math.signum(difference) : 0;
        if (log) {
            double high = Math.min(difference + margin, Math.max(difference, 0) + WIDEST_MARGIN);
            return new Change(fraction, new Interval(Math.expm1(difference - margin), Math.expm1(high)), direction);
        }
        return new Change(
                fraction,
                from == 0
                        ? null
                        : new Interval(Math.max(-1, (difference - margin) / from), (difference + margin) / from),
                direction);
    }

    /**
     * Groups of one size pool their spread: that test keeps its level well though the spreads differ, and Welch's would
     * give away power that three runs cannot spare. A single run borrows the spread of the group that it faces.
     */
    private Estimate.@Nullable Noise noiseOfDifference(RepeatedEstimate base, boolean log) {
        int here = runs.size();
        int there = base.runs.size();
        if (here + there > 2 && (here == there || here == 1 || there == 1)) {
            double freedom = here + there - 2;
            double pooled = ((here - 1) * variance(log) + (there - 1) * base.variance(log)) / freedom;
            return new Estimate.Noise(Math.sqrt(pooled * (1.0 / here + 1.0 / there)), freedom);
        }
        Estimate.Noise one = noise(log);
        Estimate.Noise other = base.noise(log);
        return one == null || other == null ? null : welch(one, other);
    }

    private static Estimate.Noise welch(Estimate.Noise one, Estimate.Noise other) {
        double error = Math.hypot(one.error(), other.error());
        double share = error == 0 ? 0.5 : Math.pow(one.error() / error, 2);
        double freedom = 1 / (share * share / one.freedom() + (1 - share) * (1 - share) / other.freedom());
        return new Estimate.Noise(Math.min(1e30, error), Math.max(1, Math.min(1e6, freedom)));
    }

    private Estimate.@Nullable Noise noise(boolean log) {
        if (runs.size() > 1) {
            return new Estimate.Noise(Math.sqrt(variance(log) / runs.size()), runs.size() - 1);
        }
        Estimate.Noise within = runs.get(0).noise();
        return within == null || !log ? within : within.times(1 / Math.max(1e-30, value()));
    }

    private static double margin(Estimate.Noise noise, double risk) {
        return noise.error() * new TDistribution(noise.freedom()).inverseCumulativeProbability(1 - risk / 2);
    }

    private boolean isPositive() {
        return runs.stream().allMatch(run -> run.value() > 0);
    }

    private double mean(boolean log) {
        return StatUtils.mean(values(log));
    }

    private double variance(boolean log) {
        return Math.max(0, StatUtils.variance(values(log)));
    }

    private double[] values(boolean log) {
        return runs.stream()
                .mapToDouble(run -> log ? Math.log(run.value()) : run.value())
                .toArray();
    }
}
