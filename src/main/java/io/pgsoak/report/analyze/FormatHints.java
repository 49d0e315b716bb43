package io.pgsoak.report.analyze;

import io.pgsoak.report.analyze.input.DecimalStyle;
import io.pgsoak.report.analyze.input.TimeColumn;
import io.pgsoak.report.analyze.input.ValueKind;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the user says of a file that leaves it open. Each is null where they say nothing.
 *
 * @param timeColumn a name, or a number from 1
 * @param rateColumn a name, or a number from 1
 * @param interval the time between rows that have no time of their own
 */
public record FormatHints(
        @Nullable String timeColumn,
        @Nullable String rateColumn,
        TimeColumn.@Nullable Unit timeUnit,
        @Nullable ValueKind rateUnit,
        @Nullable DecimalStyle decimal,
        TimeColumn.@Nullable DateOrder dateOrder,
        @Nullable Duration interval) {
    static final FormatHints NONE = new FormatHints(null, null, null, null, null, null, null);

    /** Whether the user has said what the columns are, so that the file is a plain table whoever wrote it. */
    boolean describeColumns() {
        return timeColumn != null || rateColumn != null || timeUnit != null || rateUnit != null;
    }
}
