package io.pgsoak.report;

import io.pgsoak.diagnosis.projection.Projection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a summary has of a {@link Projection}. */
public record ProjectionView(
        long seconds,
        long bytes,
        long lowBytes,
        long highBytes,
        boolean levelsOff,
        String headline,
        Projection.@Nullable Failure firstFailure,
        Projection.@Nullable Load vacuumLoad,
        List<Projection.Point> curve,
        List<String> basis) {
    static ProjectionView of(Projection whole) {
        return new ProjectionView(
                whole.seconds(),
                whole.bytes(),
                whole.lowBytes(),
                whole.highBytes(),
                whole.levelsOff(),
                whole.headline(),
                whole.firstFailure(),
                whole.vacuumLoad(),
                whole.curve(),
                whole.basis());
    }
}
