package io.pgsoak.experiment;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.diagnosis.stats.RepeatedEstimate;
import io.pgsoak.model.Format;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a sweep at fixed rates says of latency, which is all that can differ while the rate is met. */
final class SweepLatency {
    /** The lowest and the highest point in one percentile, and whether their intervals are apart. */
    private record Spread(String text, boolean clear) {}

    private SweepLatency() {}

    /** A percentile that differs clearly goes first. */
    static String conclusion(String key, List<Sweep.Point> points) {
        List<Spread> spreads = Stream.of(
                        spread("p99", key, points, Sweep.Point::p99Millis, Sweep.Point::p99Interval),
                        spread("p50", key, points, Sweep.Point::p50Millis, Sweep.Point::p50Interval))
                .flatMap(Optional::stream)
                .sorted(Comparator.comparing(spread -> !spread.clear))
                .toList();
        if (spreads.isEmpty()) {
            return "No two points have a latency to compare.";
        }
        if (!spreads.get(0).clear) {
            return "No point is clearly slower than another. " + spreads.get(0).text
                    + ", but this may be chance. Make the steps longer, or repeat them.";
        }
        return spreads.stream()
                .map(spread -> spread.text + (spread.clear ? "." : ", which may be chance."))
                .collect(Collectors.joining(" "));
    }

    private static Optional<Spread> spread(
            String percentile,
            String key,
            List<Sweep.Point> points,
            Function<Sweep.Point, @Nullable Double> millis,
            Function<Sweep.Point, RepeatedEstimate.@Nullable Interval> interval) {
        ToDoubleFunction<Sweep.Point> value = point -> requireNonNullElse(millis.apply(point), 0.0);
        List<Sweep.Point> known = points.stream()
                .filter(point -> value.applyAsDouble(point) > 0)
                .sorted(Comparator.comparingDouble(value))
                .toList();
        if (known.size() < 2) {
            return Optional.empty();
        }
        Sweep.Point lowest = known.get(0);
        Sweep.Point highest = known.get(known.size() - 1);
        RepeatedEstimate.Interval below = interval.apply(lowest);
        RepeatedEstimate.Interval above = interval.apply(highest);
        double from = value.applyAsDouble(lowest);
        double to = value.applyAsDouble(highest);
        return Optional.of(new Spread(
                "Latency " + percentile + " is lowest where " + key + " is " + lowest.value() + ", at "
                        + Format.millis(from) + ", and " + Format.number(to / from) + " times that at "
                        + highest.value(),
                below != null && above != null && below.high() < above.low()));
    }
}
