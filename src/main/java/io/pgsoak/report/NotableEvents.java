package io.pgsoak.report;

import com.google.common.collect.Sets;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Event;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** The events that a report lists: what was done to a run, and what befell it. The server's routine is left to the timeline. */
public final class NotableEvents {
    public static final Set<Event.Kind> KINDS = Sets.immutableEnumSet(
            Event.Kind.STEP_BEGAN,
            Event.Kind.PAUSED,
            Event.Kind.UNPAUSED,
            Event.Kind.RATE_CHANGED,
            Event.Kind.STOP_ORDERED,
            Event.Kind.NOTE,
            Event.Kind.GAP,
            Event.Kind.SCHEDULED,
            Event.Kind.UNDO_FAILED,
            Event.Kind.CLOCK_STEPPED,
            Event.Kind.DRIVER_LOST,
            Event.Kind.OUTAGE,
            Event.Kind.COMMITS_LOST,
            Event.Kind.SETTING_CHANGED,
            Event.Kind.SERVER_RESTARTED,
            Event.Kind.SERVER_REVIVED,
            Event.Kind.STATISTICS_RESET);

    public static final int MAX = 1000;

    private NotableEvents() {}

    /** The first of them, oldest first. */
    public static List<Event> of(RunHistory history) {
        List<Event> events = new ArrayList<>(history.events(KINDS, Instant.EPOCH, RunHistory.FOR_EVER, MAX));
        // An outage that has not ended has only its beginning.
        history.events(Set.of(Event.Kind.OUTAGE_BEGAN), Instant.EPOCH, RunHistory.FOR_EVER, MAX).stream()
                .reduce((earlier, later) -> later)
                .filter(began -> events.size() < MAX
                        && events.stream()
                                .noneMatch(event -> event.kind() == Event.Kind.OUTAGE
                                        && !event.end().isBefore(began.at())))
                .ifPresent(events::add);
        events.sort(Comparator.comparing(Event::at));
        return events;
    }
}
