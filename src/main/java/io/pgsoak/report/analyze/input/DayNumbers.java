package io.pgsoak.report.analyze.input;

import java.util.List;
import java.util.stream.IntStream;

/** Recognises times that a spreadsheet has saved as it keeps them: in days since the end of 1899, or as the part of a day. */
public final class DayNumbers {
    /** The number of 1970-01-01. */
    static final double EPOCH = 25_569;

    private static final double YEAR_2100 = 73_051;

    /** Read as seconds, steps below these would be shorter than any tool's reports. */
    private static final double MAX_STEP = 0.05;

    private static final double MAX_STEP_WITHOUT_DATE = 0.001;

    private final double[] days;

    /** The usual step from a time to the next that differs; 0 if none does. */
    private final double step;

    /** What the last decimal place is worth. */
    private final double precision;

    public DayNumbers(List<String> cells, DecimalStyle decimal) {
        days = cells.stream().mapToDouble(decimal::parse).toArray();
        double[] steps = IntStream.range(1, days.length)
                .mapToDouble(i -> days[i] - days[i - 1])
                .filter(gap -> gap > 0)
                .sorted()
                .toArray();
        step = steps.length == 0 ? 0 : steps[steps.length / 2];
        precision = Math.pow(
                10,
                -cells.stream()
                        .mapToInt(cell -> cell.replaceFirst("^[^.,]*[.,]?", "").length())
                        .max()
                        .orElse(0));
    }

    /** Whether they cannot well be seconds. */
    public boolean areLikely() {
        boolean dated = days[0] > EPOCH && days[0] < YEAR_2100;
        return dated
                ? days.length > 1 && precision < 1 && step < MAX_STEP
                : days[0] < 1 && step > 0 && step < MAX_STEP_WITHOUT_DATE;
    }

    /** Whether, taken as days, they have too few decimals to tell the rows' times. */
    public boolean areTooCoarse() {
        return step * TimeColumn.Unit.D.seconds() < 0.5
                || (precision * TimeColumn.Unit.D.seconds() > 1 && precision > step / 4 && step < MAX_STEP);
    }
}
