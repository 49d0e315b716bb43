package io.pgsoak.store;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.pgsoak.model.Event;
import io.pgsoak.report.Freezing;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** The table {@code events}. */
final class EventRows {
    /** What a healthy server does all day. These expire with the minutes. */
    private static final Set<Event.Kind> ROUTINE = Sets.immutableEnumSet(
            Event.Kind.CHECKPOINT,
            Event.Kind.CHECKPOINT_LOGGED,
            Event.Kind.AUTOVACUUM,
            Event.Kind.AUTOVACUUM_CANCELLED,
            Event.Kind.HORIZON_HELD,
            Event.Kind.BLOCKING);

    /** Of each routine kind, a run keeps at most the newest so many. */
    static final int MAX_ROUTINE = 300_000;

    /** Of each other kind it keeps the first so many, which its summary reads, and the newest so many. */
    static final int MAX_OTHERS = 10_000;

    private EventRows() {}

    static void insert(Handle handle, String runId, Event event) {
        handle.execute(
                "INSERT INTO events (run_id, kind, start_at, end_at, subject, text, figures) VALUES (?, ?, ?, ?, ?, ?, ?)",
                runId,
                event.kind().label(),
                event.at(),
                event.until(),
                event.subject(),
                event.text(),
                JsonColumns.write(event.figures()));
    }

    /** Those that begin in the range, and those that reach into it, are each found by an index alone. */
    static List<Event> read(Handle handle, String runId, Set<Event.Kind> kinds, Instant from, Instant to, int limit) {
        Map<String, Event.Kind> byLabel = Maps.uniqueIndex(kinds, Event.Kind::label);
        return handle.createQuery("""
                        SELECT kind, start_at, end_at, subject, text, figures FROM events WHERE id IN (
                            SELECT id FROM (
                                SELECT id FROM events <eventsByStart>
                                WHERE run_id = :run AND kind IN (<kinds>) AND start_at >= :from AND start_at < :to
                                ORDER BY start_at, id LIMIT :limit) begun
                            UNION ALL
                            SELECT id FROM events <eventsByEnd>
                            WHERE run_id = :run AND kind IN (<kinds>) AND end_at >= :from AND start_at < :from)
                        ORDER BY start_at, id LIMIT :limit
                        """)
                .bind("run", runId)
                .bindList("kinds", List.copyOf(byLabel.keySet()))
                .bind("from", from)
                .bind("to", to)
                .bind("limit", limit)
                .map((row, context) -> new Event(
                        requireNonNull(byLabel.get(row.getString("kind"))),
                        Millis.required(row, "start_at"),
                        Millis.optional(row, "end_at"),
                        row.getString("subject"),
                        row.getString("text"),
                        JsonColumns.numbers(row.getString("figures"))))
                .list();
    }

    /** The ids of some events that are too old or too many. */
    static List<Long> expired(Handle handle, String runId, Instant routineFrom, int limit) {
        // The summary tells what the vacuums of its last freezes did.
        long listedFrom = handle.select(
                        "SELECT min(start_at) FROM (SELECT start_at FROM events WHERE run_id = ? AND kind = ? ORDER BY start_at DESC LIMIT ?) listed",
                        runId,
                        Event.Kind.FREEZE.label(),
                        Freezing.MAX_LISTED)
                .mapTo(Long.class)
                .findOne()
                .orElse(Long.MAX_VALUE);
        for (Event.Kind kind : Event.Kind.values()) {
            boolean routine = ROUTINE.contains(kind);
            long surplus = nth(handle, runId, kind, "DESC", routine ? MAX_ROUTINE : MAX_OTHERS)
                    .orElse(0L);
            if (!routine && surplus == 0) {
                continue;
            }
            List<Long> ids = handle.select(
                            """
                            SELECT id FROM events WHERE run_id = ? AND kind = ? AND start_at > ? AND start_at < ?
                            AND NOT (start_at >= ? AND figures LIKE '%"toPreventWraparound":1%') LIMIT ?
                            """,
                            runId,
                            kind.label(),
                            routine
                                    ? 0
                                    : nth(handle, runId, kind, "ASC", MAX_OTHERS)
                                            .orElseThrow(),
                            routine ? Math.max(surplus, routineFrom.toEpochMilli()) : surplus,
                            listedFrom,
                            limit)
                    .mapTo(long.class)
                    .list();
            if (!ids.isEmpty()) {
                return ids;
            }
        }
        return List.of();
    }

    static void delete(Handle handle, List<Long> ids) {
        handle.createUpdate("DELETE FROM events WHERE id IN (<ids>)")
                .bindList("ids", ids)
                .execute();
    }

    private static Optional<Long> nth(Handle handle, String runId, Event.Kind kind, String order, int place) {
        return handle.select(
                        "SELECT start_at FROM events WHERE run_id = ? AND kind = ? ORDER BY start_at " + order
                                + " LIMIT 1 OFFSET ?",
                        runId,
                        kind.label(),
                        place - 1)
                .mapTo(long.class)
                .findOne();
    }
}
