package io.pgsoak.report.export;

import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;

/** Every event of a run, and their figures in a table beside them. */
final class EventTables {
    static final int PAGE = 20_000;

    private final ExportTables.Rows events;
    private final ExportTables.Rows figures;
    private long number;

    EventTables(ExportTables exportTables) {
        events = exportTables.table("events", "event", "time", "until", "duration_seconds", "kind", "subject", "text");
        figures = exportTables.table("event_figures", "event", "time", "kind", "figure", "value");
    }

    /** A month has too many to hold. A page may end amid those of one instant, so the next begins with that instant. */
    void write(RunHistory history, int pageSize) {
        Instant from = Instant.EPOCH;
        int limit = pageSize;
        while (from.isBefore(RunHistory.FOR_EVER)) {
            List<Event> page = history.events(EnumSet.allOf(Event.Kind.class), from, RunHistory.FOR_EVER, limit);
            Instant until = page.size() < limit
                    ? RunHistory.FOR_EVER
                    : page.get(limit - 1).at();
            if (!until.isAfter(from)) {
                limit *= 2;
                continue;
            }
            for (Event event : page) {
                if (!event.at().isBefore(from) && event.at().isBefore(until)) {
                    add(event);
                }
            }
            from = until;
            limit = pageSize;
        }
    }

    private void add(Event event) {
        number++;
        Double seconds = event.until() == null
                ? null
                : (double) Duration.between(event.at(), event.end()).toMillis() / 1000;
        events.add(number, event.at(), event.until(), seconds, event.kind(), event.subject(), event.text());
        event.figures().forEach((name, value) -> figures.add(number, event.at(), event.kind(), name, value));
    }
}
