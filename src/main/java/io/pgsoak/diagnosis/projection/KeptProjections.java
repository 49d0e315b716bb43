package io.pgsoak.diagnosis.projection;

import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes the projection that a run is scored against, at a tenth of its length. A run without a set length makes one after an
 * hour, another after ten, and so on.
 */
public final class KeptProjections {
    static final String FROM = "fromSeconds";
    static final String UNTIL = "untilSeconds";
    static final String LINE = "lineBytesPerSecond";
    /** Each of these is followed by the number of a part, from 0 to {@link Course#PARTS}. */
    static final String BYTES = "bytes";

    static final String LOW = "lowBytes";
    static final String HIGH = "highBytes";

    private static final int MAX_MADE = 100;
    private static final int TIMES = 10;
    private static final double FIRST_SECONDS = 3600;

    private final Observations seen;
    private final boolean hasLength;
    private double nextAt;

    /** Takes the run's length, which is null if it has none. */
    public KeptProjections(Observations seen, @Nullable Duration length) {
        this.seen = seen;
        hasLength = length != null;
        double tenth = length == null ? FIRST_SECONDS : (double) length.toSeconds() / TIMES;
        nextAt = tenth < Projector.MIN_SECONDS ? Double.POSITIVE_INFINITY : tenth;
    }

    /** Those that a run has made, oldest first. */
    public static List<Event> of(RunHistory history) {
        return history.events(Set.of(Event.Kind.PROJECTED), Instant.EPOCH, RunHistory.FOR_EVER, MAX_MADE);
    }

    /** Takes those that were made before the run was resumed. */
    public void recall(List<Event> made) {
        made.forEach(event -> passed(event.figures().getOrDefault(UNTIL, nextAt)));
    }

    /** The one whose time has come. */
    public Optional<Event> due(Instant now) {
        if (seen.seconds() < nextAt || !Projector.hasBasis(seen)) {
            return Optional.empty();
        }
        double from = seen.seconds();
        double until = TIMES * nextAt;
        passed(until);
        // A run of an earlier release may be resumed long after its tenth.
        return from > until / 2 ? Optional.empty() : Optional.of(make(now, from, until));
    }

    private void passed(double until) {
        nextAt = hasLength ? Double.POSITIVE_INFINITY : until;
    }

    private Event make(Instant now, double from, double until) {
        Courses courses = Courses.of(new ServerFit(seen).model, from, until - from);
        Map<String, Double> figures = new HashMap<>(Map.of(FROM, from, UNTIL, until));
        figures.put(LINE, Level.of(seen.databaseSize()).growth(from / 2, from).pace());
        for (int part = 0; part <= Course.PARTS; part++) {
            Range bytes = courses.bytes(Course.partEnd(until - from, part));
            figures.put(BYTES + part, Math.rint(bytes.likely()));
            figures.put(LOW + part, Math.rint(bytes.low()));
            figures.put(HIGH + part, Math.rint(bytes.high()));
        }
        Range then = courses.bytes(until - from);
        return new Event(
                Event.Kind.PROJECTED,
                now,
                null,
                "database",
                "After " + Format.seconds(until) + " the database is projected to have " + Format.bytes(then.likely())
                        + " (" + Format.bytes(then.low()) + " to " + Format.bytes(then.high()) + ").",
                figures);
    }
}
