package io.pgsoak.report.timeline;

import io.pgsoak.model.Event;
import io.pgsoak.model.Labelled;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is drawn of a range of a run.
 *
 * @param crowded the kinds of event of which the range has too many to list
 */
public record Timeline(
        Instant from, Instant to, List<Chart> charts, List<Event> events, List<Event.Kind> crowded, List<Dip> dips) {
    /**
     * Columns on one scale. A step in which nothing was measured is left out.
     *
     * @param seconds the start of each step, counted from the timeline's {@code from}
     */
    public record Chart(
            String name, String title, Unit unit, long stepSeconds, List<Long> seconds, List<Column> columns) {}

    /** A value for each of its chart's steps. */
    public record Column(String label, Role role, List<@Nullable Double> values) {}

    /** How a column is drawn. */
    enum Role implements Labelled {
        LINE,
        /** The lower edge of a band, which the next column closes. */
        LOW,
        HIGH,
        /** Stacked on the areas before it. */
        AREA,
        /** A bound for the line before it. */
        LIMIT
    }

    /** What a chart's values count. */
    enum Unit implements Labelled {
        TPS,
        MS,
        BYTES,
        BYTES_PER_SECOND,
        PER_SECOND,
        ROWS,
        SESSIONS,
        CORES,
        COUNT
    }

    /** Only its charts and dips, for where another timeline has the events. */
    Timeline bare() {
        return new Timeline(from, to, charts, List.of(), List.of(), dips);
    }
}
