package io.pgsoak.history;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.OptionalDouble;

/**
 * The values of one series over some time. The extremes and the squares let a stall and the variance survive a roll-up.
 * A counter's values are rates, each weighted by its seconds, so that {@code sum} is the counter's increase. A gauge's
 * values weigh 1 each.
 */
public record Bucket(
        double weight, double sum, double sumOfSquares, double min, double max, double first, double last) {
    public Bucket {
        checkArgument(weight > 0, "a bucket cannot be empty");
    }

    public static Bucket ofLevel(double value) {
        return ofIncrease(value, 1);
    }

    public static Bucket ofIncrease(double amount, double seconds) {
        double rate = amount / seconds;
        return new Bucket(seconds, amount, rate * amount, rate, rate, rate, rate);
    }

    public Bucket plus(Bucket later) {
        return new Bucket(
                weight + later.weight,
                sum + later.sum,
                sumOfSquares + later.sumOfSquares,
                Math.min(min, later.min),
                Math.max(max, later.max),
                first,
                later.last);
    }

    /** The sum of two things at the same time. */
    public Bucket alongside(Bucket other) {
        return ofIncrease(sum + other.sum, Math.max(weight, other.weight));
    }

    /** A share of its time, at the same rates. */
    Bucket times(double share) {
        return new Bucket(weight * share, sum * share, sumOfSquares * share, min, max, first, last);
    }

    /** As much of its time as adds up to an amount, at the same rates. */
    Bucket withSum(double amount) {
        double share = amount / sum;
        return new Bucket(weight * share, amount, sumOfSquares * share, min, max, first, last);
    }

    public double mean() {
        return sum / weight;
    }

    /** The standard deviation over the mean; unknown for one value, or for a mean of zero. */
    public OptionalDouble variation() {
        if (weight <= 1 || sum == 0) {
            return OptionalDouble.empty();
        }
        return OptionalDouble.of(Math.sqrt(Math.max(0, sumOfSquares / weight - mean() * mean())) / mean());
    }
}
