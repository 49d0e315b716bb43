package io.pgsoak.report.timeline;

import io.pgsoak.history.Frame;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One chart in the making: it reads a range in steps, and takes columns from what it has read. */
final class ChartBuilder {
    private static final MathContext PRECISION = new MathContext(5);

    private record Pending(String label, Timeline.Role role, Map<Long, Double> values) {}

    private final RunHistory history;
    private final Instant from;
    private final Instant to;
    private final Duration step;
    private final List<Pending> columns = new ArrayList<>();

    ChartBuilder(RunHistory history, Instant from, Instant to, ChartResolution.Bound bound) {
        this.history = history;
        this.from = from;
        this.to = to;
        this.step = bound.step(Duration.between(from, to));
    }

    /** Passes on each frame that has some of the metrics. */
    void scan(Set<Metric> metrics, Consumer<Frame> consumer) {
        history.scan(Resolution.forStep(step), Resolution.floor(from, step), to, metrics, consumer);
    }

    /** The step that a frame falls into. */
    long stepOf(Frame frame) {
        return Resolution.floor(frame.start(), step).getEpochSecond() - from.getEpochSecond();
    }

    /** Some series, each with its buckets by step. */
    BucketedSeries read(Set<Metric> metrics, Predicate<SeriesKey> wanted) {
        BucketedSeries buckets = new BucketedSeries();
        scan(metrics, frame -> buckets.add(stepOf(frame), frame, wanted));
        return buckets;
    }

    BucketedSeries read(Metric first, Metric... more) {
        return read(EnumSet.of(first, more), key -> true);
    }

    /** Adds a column, unless it is empty. */
    void draw(String label, Timeline.Role role, Map<Long, Double> values) {
        if (!values.isEmpty()) {
            columns.add(new Pending(label, role, values));
        }
    }

    /** Empty if nothing was drawn. */
    Optional<Timeline.Chart> chart(String name, String title, Timeline.Unit unit) {
        List<Long> steps = columns.stream()
                .flatMap(column -> column.values.keySet().stream())
                .distinct()
                .sorted()
                .toList();
        List<Timeline.Column> filled = new ArrayList<>();
        for (Pending column : columns) {
            List<@Nullable Double> values = new ArrayList<>(steps.size());
            steps.forEach(at -> values.add(rounded(column.values.get(at))));
            filled.add(new Timeline.Column(column.label, column.role, values));
        }
        return filled.isEmpty()
                ? Optional.empty()
                : Optional.of(new Timeline.Chart(name, title, unit, step.toSeconds(), steps, filled));
    }

    private static @Nullable Double rounded(@Nullable Double value) {
        return value == null || !Double.isFinite(value) ? null : new BigDecimal(value, PRECISION).doubleValue();
    }
}
