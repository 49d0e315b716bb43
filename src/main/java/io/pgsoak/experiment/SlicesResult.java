package io.pgsoak.experiment;

import io.pgsoak.model.Labelled;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the slices of a matrix went.
 *
 * @param ended null while it has not
 * @param seconds all that the rounds took
 * @param pairs the slices that were counted, of each cell
 * @param tps of each round, for each cell
 */
record SlicesResult(
        @Nullable Ending ended,
        double seconds,
        int rounds,
        int pairs,
        double sliceSeconds,
        String text,
        List<List<Double>> tps) {
    /** Why it has ended. */
    enum Ending implements Labelled {
        PRECISION,
        TIME
    }
}
