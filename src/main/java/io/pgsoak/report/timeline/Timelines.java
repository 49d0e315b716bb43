package io.pgsoak.report.timeline;

import com.google.common.collect.Sets;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Event;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Reads a run's timelines. */
public final class Timelines {
    private static final int MAX_OF_A_KIND = 400;
    private static final int MAX_DIPS = 1000;

    /** Alerts are in the summary, and these say nothing about a moment or say what another event does. */
    private static final Set<Event.Kind> DRAWN = Sets.immutableEnumSet(EnumSet.complementOf(EnumSet.of(
            Event.Kind.RUN_STARTED,
            Event.Kind.RUN_RESUMED,
            Event.Kind.RUN_ENDED,
            Event.Kind.ALERT_FIRED,
            Event.Kind.ALERT_CHANGED,
            Event.Kind.ALERT_RESOLVED,
            Event.Kind.CHECKPOINT_LOGGED,
            Event.Kind.STATEMENT,
            Event.Kind.STATEMENT_PLAN,
            Event.Kind.SOURCE_LOAD,
            Event.Kind.SOURCE_TABLE,
            Event.Kind.SOURCE_STATEMENT,
            Event.Kind.SOURCE_SETTING,
            Event.Kind.PROJECTED,
            Event.Kind.UNAVAILABLE)));

    /** Where there are too many of these, their counters are drawn. Of any other kind the first are. */
    private static final Set<Event.Kind> COUNTED = Set.of(Event.Kind.CHECKPOINT, Event.Kind.AUTOVACUUM);

    private Timelines() {}

    public static Timeline ofRun(RunHistory history, Instant from, Instant to, ChartResolution resolution) {
        TimeRange span = TimeRange.within(history, from, to);
        Dips dips = new Dips(history, span.from(), span.to());
        List<Timeline.Chart> charts = new Charts(history, span.from(), span.to(), resolution).ofRun(dips);
        List<Event> events = new ArrayList<>();
        List<Event.Kind> crowded = new ArrayList<>();
        for (Event.Kind kind : DRAWN) {
            // A command during a pause comes after the last frame.
            List<Event> found = history.events(Set.of(kind), span.from(), to, MAX_OF_A_KIND + 1);
            if (found.size() > MAX_OF_A_KIND) {
                crowded.add(kind);
            }
            if (found.size() <= MAX_OF_A_KIND || !COUNTED.contains(kind)) {
                events.addAll(found);
            }
        }
        events.sort(Comparator.comparing(Event::at));
        List<Dip> worst = dips.found().stream()
                .sorted(Dip.WORST_FIRST)
                .limit(MAX_DIPS)
                .sorted(Comparator.comparing(Dip::from))
                .toList();
        return new Timeline(span.from(), span.to(), charts, events, crowded, worst);
    }

    /** The charts of a table or an index; none if the run does not know it. */
    public static Timeline ofRelation(
            RunHistory history, String name, Instant from, Instant to, ChartResolution resolution) {
        TimeRange span = TimeRange.within(history, from, to);
        return new Timeline(
                span.from(),
                span.to(),
                new Charts(history, span.from(), span.to(), resolution).ofRelation(name),
                List.of(),
                List.of(),
                List.of());
    }
}
