package io.pgsoak.exchange.format;

import io.pgsoak.exchange.text.Decimal;
import io.pgsoak.exchange.text.TimeColumn;
import io.pgsoak.exchange.track.Measure;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the user says of a file that leaves it open. Each is null where they say nothing.
 *
 * @param timeColumn a name, or a number from 1
 * @param rateColumn a name, or a number from 1
 * @param interval the time between rows that have no time of their own
 */
public record Hints(
        @Nullable String timeColumn,
        @Nullable String rateColumn,
        TimeColumn.@Nullable Unit timeUnit,
        @Nullable Measure rateUnit,
        @Nullable Decimal decimal,
        TimeColumn.@Nullable DateOrder dateOrder,
        @Nullable Duration interval) {
    public static final Hints NONE = new Hints(null, null, null, null, null, null, null);

    /** Whether the user has said what the columns are, so that the file is a plain table whoever wrote it. */
    boolean describeColumns() {
        return timeColumn != null || rateColumn != null || timeUnit != null || rateUnit != null;
    }
}
