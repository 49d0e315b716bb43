package io.pgsoak.report.compare;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A run's series in a few hundred points, with the gaps of pgsoak cut out. A point stands for the time since the last.
 *
 * @param seconds of load so far
 * @param transactions done so far
 */
public record OverlayCurves(
        List<Double> seconds,
        List<Long> transactions,
        List<Double> tps,
        List<@Nullable Double> p99Millis,
        List<@Nullable Double> sizeBytes,
        List<@Nullable Double> bloatBytes,
        List<@Nullable Double> walBytesPerSecond) {
    static final int MAX_POINTS = 600;

    public OverlayCurves {
        checkArgument(
                Stream.of(seconds, transactions, tps, p99Millis, sizeBytes, bloatBytes, walBytesPerSecond)
                        .allMatch(Objects::nonNull),
                "an array of the curve is null");
        int points = seconds.size();
        checkArgument(points <= MAX_POINTS, "a curve may have at most %s points", MAX_POINTS);
        for (List<? extends @Nullable Number> values :
                List.of(seconds, transactions, tps, p99Millis, sizeBytes, bloatBytes, walBytesPerSecond)) {
            checkArgument(values.size() == points, "the arrays of a curve must be of one length");
            checkArgument(
                    values.stream().allMatch(value -> value == null || isAmount(value.doubleValue())),
                    "a curve has a value that is negative or too large");
        }
        checkArgument(rises(seconds) && rises(transactions), "a curve's seconds and transactions must not go back");
        checkArgument(tps.stream().allMatch(value -> value != null), "a curve's throughput must have no holes");
        seconds = List.copyOf(seconds);
        transactions = List.copyOf(transactions);
        tps = List.copyOf(tps);
        p99Millis = copy(p99Millis);
        sizeBytes = copy(sizeBytes);
        bloatBytes = copy(bloatBytes);
        walBytesPerSecond = copy(walBytesPerSecond);
    }

    static boolean isAmount(double value) {
        return value >= 0 && value <= Long.MAX_VALUE;
    }

    private static boolean rises(List<? extends @Nullable Number> values) {
        double last = 0;
        for (Number value : values) {
            if (value == null || value.doubleValue() < last) {
                return false;
            }
            last = value.doubleValue();
        }
        return true;
    }

    private static List<@Nullable Double> copy(List<@Nullable Double> values) {
        return Collections.unmodifiableList(new ArrayList<>(values));
    }
}
