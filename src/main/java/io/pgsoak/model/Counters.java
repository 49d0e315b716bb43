package io.pgsoak.model;

import java.util.List;

/** The counters that are nearest to their limits. */
public record Counters(List<Counter> nearest) implements Fact {
    /**
     * One of them.
     *
     * @param subject its table, where there is one
     * @param what how a sentence about it begins
     * @param column the table and the column whose type sets a sequence's limit, as in {@code ALTER TABLE}; or empty
     * @param sequence a sequence's name, if its own maximum is the limit; or empty
     */
    public record Counter(Cause kind, String subject, String what, double limit, String column, String sequence) {
        public SeriesKey left() {
            return Metric.VALUES_LEFT.of(subject, kind.label());
        }
    }

    public Counters {
        nearest = List.copyOf(nearest);
    }
}
