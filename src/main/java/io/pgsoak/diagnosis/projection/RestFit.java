package io.pgsoak.diagnosis.projection;

import io.pgsoak.diagnosis.stats.Growth;
import io.pgsoak.diagnosis.stats.Stats;
import java.util.Arrays;

/** Fits a line to what no modelled table accounts for. */
final class RestFit {
    /** The sizes of the database and of its relations are read at different moments, so their difference is never quite still. */
    private static final double MEASURABLE_BYTES = 32 * Pass.PAGE_BYTES;

    private static final int POINTS = 48;

    private RestFit() {}

    /** Takes whether tables are dropped, which makes it rise and fall. */
    static ServerModel.Rest of(Level rest, double from, double end, boolean sawtooth) {
        Growth growth = rest.growth(from, end);
        double scatter = rest.scatter(from, end);
        double middle = (from + end) / 2;
        boolean grows = growth.amount() > Math.max(MEASURABLE_BYTES, 2 * RowHistory.ERRORS * scatter)
                && (sawtooth || growth.isSteady());
        double pace = grows ? growth.pace() : 0;
        double[] levels = rest.plus(-pace, second -> second - end).points(sawtooth ? from : middle, end, POINTS);
        Range bytes = sawtooth
                ? new Range(Stats.min(levels), Stats.mean(levels), Stats.max(levels))
                : Range.of(Stats.median(Arrays.copyOfRange(levels, POINTS / 2, POINTS)));
        if (!grows) {
            return new ServerModel.Rest(bytes, Range.ZERO);
        }
        double margin = RowHistory.ERRORS * scatter / (end - from);
        return new ServerModel.Rest(
                bytes,
                sawtooth
                        ? new Range(pace - margin, pace, pace + margin)
                        : new Range(growth.isNotSlowing() ? growth.slowest() : 0, pace, growth.fastest()));
    }
}
