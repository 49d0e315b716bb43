package io.pgsoak.model;

import com.google.common.collect.ImmutableList;
import java.util.Arrays;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** What the calls of one statement came to. */
public final class StatementUsage {
    public static final StatementUsage NONE = of(measure -> 0);

    /** The labels name the figures of events, so they may never change. */
    public enum Measure implements Labelled {
        CALLS(Metric.STATEMENT_CALLS),
        SECONDS(Metric.STATEMENT_SECONDS),
        PLAN_SECONDS(Metric.STATEMENT_PLAN_SECONDS),
        ROWS(Metric.STATEMENT_ROWS),
        BUFFERS(Metric.STATEMENT_BUFFERS),
        READS(Metric.STATEMENT_READS),
        WAL_BYTES(Metric.STATEMENT_WAL_BYTES),
        TEMP_BYTES(Metric.STATEMENT_TEMP_BYTES);

        public static final ImmutableList<Measure> ALL = ImmutableList.copyOf(values());

        private final Metric metric;

        Measure(Metric metric) {
            this.metric = metric;
        }

        public SeriesKey of(String statement) {
            return metric.of(statement);
        }
    }

    private final double[] values = new double[Measure.ALL.size()];

    private StatementUsage() {}

    public static StatementUsage of(ToDoubleFunction<Measure> value) {
        StatementUsage usage = new StatementUsage();
        Arrays.setAll(usage.values, i -> value.applyAsDouble(Measure.ALL.get(i)));
        return usage;
    }

    public static StatementUsage ofFigures(Map<String, Double> figures) {
        return of(measure -> figures.getOrDefault(measure.label(), 0.0));
    }

    public Map<String, Double> figures() {
        return Measure.ALL.stream().collect(Collectors.toMap(Measure::label, this::get));
    }

    @SuppressWarnings("EnumOrdinal") // Thousands are made in each sample.
    public double get(Measure measure) {
        return values[measure.ordinal()];
    }

    public double calls() {
        return get(Measure.CALLS);
    }

    /** NaN without any call. */
    public double perCall(Measure measure) {
        return get(measure) / calls();
    }

    public StatementUsage plus(StatementUsage other) {
        return of(measure -> get(measure) + other.get(measure));
    }

    /** After a reset or an eviction the running totals have begun anew. */
    public StatementUsage since(StatementUsage earlier) {
        return calls() < earlier.calls() ? this : of(measure -> Math.max(0, get(measure) - earlier.get(measure)));
    }
}
