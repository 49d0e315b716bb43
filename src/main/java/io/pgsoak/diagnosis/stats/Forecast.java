package io.pgsoak.diagnosis.stats;

import static java.util.Objects.requireNonNull;

import io.pgsoak.config.VerdictSettings;
import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import org.jspecify.annotations.Nullable;

/**
 * When something will happen, in seconds of load from the last sample. The times are null unless it is expected.
 *
 * @param latestSeconds also null if it may never come
 */
public record Forecast(
        Outlook outlook,
        @Nullable Long seconds,
        @Nullable Long earliestSeconds,
        @Nullable Long latestSeconds,
        String text) {
    /** What the data says. */
    public enum Outlook implements Labelled {
        EXPECTED,
        NOT_IN_SIGHT,
        UNKNOWN
    }

    /** Beyond ten years, nothing is in sight. */
    public static final double FARTHEST_SECONDS = 3650 * 86_400.0;
    /** A forecast looks this many times as far ahead as the load has run, and at least as far as the projection. */
    private static final double REACH = 1000;

    public static final double MIN_REACH_SECONDS = 30 * 86_400.0;

    /** However even the past was, the range is at least this share of the time to either side. */
    private static final double MIN_MARGIN = 0.1;

    public static Forecast unknown(String why) {
        return new Forecast(Outlook.UNKNOWN, null, null, null, why);
    }

    public static Forecast tooEarly() {
        return unknown("The run is too short to tell.");
    }

    public static Forecast notInSight(String why) {
        return new Forecast(Outlook.NOT_IN_SIGHT, null, null, null, why);
    }

    /**
     * A time with its range.
     *
     * @param latest infinite if it may never come
     * @param what the start of a sentence that goes on with the time
     * @param basis a sentence on what it rests on
     */
    public static Forecast expected(double seconds, double earliest, double latest, String what, String basis) {
        if (seconds < 1) {
            return new Forecast(Outlook.EXPECTED, 0L, 0L, 0L, what + " now. " + basis);
        }
        long soonest = Math.round(Math.min(earliest, seconds * (1 - MIN_MARGIN)));
        Long last = latest > FARTHEST_SECONDS ? null : Math.round(Math.max(latest, seconds * (1 + MIN_MARGIN)));
        String range = last == null
                ? Format.roughly((double) soonest) + " at the earliest, and perhaps never"
                : Format.roughly((double) soonest) + " to " + Format.roughly(last.doubleValue());
        return new Forecast(
                Outlook.EXPECTED,
                Math.round(seconds),
                soonest,
                last,
                what + " in " + Format.roughly(seconds) + " (" + range + "). " + basis);
    }

    /** The same, unless it lies further ahead than so many seconds of load can tell. */
    public Forecast asFarAsSeen(double loadSeconds) {
        double reach = reach(loadSeconds);
        return outlook == Outlook.EXPECTED && requireNonNull(earliestSeconds) > reach
                ? notInSight("Nothing gives out within " + Format.roughly(reach) + ", which is as far as "
                        + Format.seconds(loadSeconds) + " of load can tell.")
                : this;
    }

    /** How many seconds ahead so many seconds of load can tell. */
    public static double reach(double loadSeconds) {
        return Math.max(MIN_REACH_SECONDS, REACH * loadSeconds);
    }

    /** No forecast rests on less than this many seconds. */
    public static double shortestBasis(VerdictSettings verdictSettings) {
        return Math.max(40, 2.0 * (double) verdictSettings.window().toSeconds());
    }

    /** How long it takes to use up some room at a pace. */
    static double until(double room, double pace) {
        return room <= 0 ? 0 : pace > 0 ? room / pace : Double.POSITIVE_INFINITY;
    }
}
