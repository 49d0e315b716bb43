package io.pgsoak.diagnosis.projection;

import io.pgsoak.diagnosis.projection.Range.Bound;
import io.pgsoak.diagnosis.stats.Forecast;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The model of a run that may be going on. It is fitted when it is asked, and anew after a window, or sooner if a setting changes or the run strays from it. */
public final class RunModel {
    /** The model of a run is never older than this share of the run. */
    private static final double OLDEST_SHARE = 0.1;
    /** Nor is it fitted again within this share of a window. */
    private static final double SOONEST_SHARE = 0.25;

    private final Observations seen;
    private final double windowSeconds;
    private @Nullable Courses courses;
    private long settingsChanges;

    public RunModel(Observations seen, Duration window) {
        this.seen = seen;
        windowSeconds = (double) window.toSeconds();
    }

    public Observations observations() {
        return seen;
    }

    /** What vacuum needs and has where a table is vacuumed; empty if the table is not modelled, or nothing is written to it. */
    public Optional<CostNeed> costNeed(String table) {
        return seen.seconds() < Projector.MIN_SECONDS
                ? Optional.empty()
                : CostNeed.of(courses().model(), table);
    }

    /** What the database grows by from now until some seconds on. */
    double grownBytes(Bound bound, double seconds) {
        Course course = courses().at(bound);
        return Math.max(0, course.bytesAt(age() + seconds) - course.bytesAt(age()));
    }

    /** Whether some table has far too many dead rows within some seconds. */
    boolean isBehindBy(double seconds) {
        return Arrays.stream(courses().likely().behindAt).anyMatch(at -> at <= age() + seconds);
    }

    /** When the server runs out of ids; empty if it does not. */
    Optional<Forecast> wraparound() {
        Range stops = courses().range(course -> course.stoppedAt - age());
        boolean held = !Double.isNaN(courses().model().heldAgeXids());
        // Under a horizon that is held, the time follows from the pace of ids alone, however far off it is.
        return Double.isInfinite(stops.likely()) || (!held && stops.low() > Forecast.reach(seen.seconds()))
                ? Optional.empty()
                : Optional.of(Forecast.expected(
                        stops.likely(),
                        stops.low(),
                        stops.high(),
                        "Unless freezing catches up, the server stops taking writes",
                        held
                                ? "Nothing newer than the horizon can be frozen while that is held."
                                : "Vacuum is projected not to freeze the tables in time."));
    }

    private double age() {
        return seen.seconds() - courses().from();
    }

    private Courses courses() {
        if (courses == null || isStale(courses)) {
            settingsChanges = seen.settingsChanges;
            courses = Courses.of(new ServerFit(seen).model, seen.seconds(), Forecast.FARTHEST_SECONDS + windowSeconds);
        }
        return courses;
    }

    private boolean isStale(Courses made) {
        double age = seen.seconds() - made.from();
        if (age <= 0 || age < SOONEST_SHARE * windowSeconds) {
            return false;
        }
        return settingsChanges != seen.settingsChanges
                || age >= Math.min(windowSeconds, OLDEST_SHARE * seen.seconds())
                || seen.databaseSize().last() > made.bytes(age).high();
    }
}
