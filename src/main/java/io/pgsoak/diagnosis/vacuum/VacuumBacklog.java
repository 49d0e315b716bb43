package io.pgsoak.diagnosis.vacuum;

import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.ServerSettings;
import io.pgsoak.model.WatchedTables;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A table on which vacuum has work left, and how it has been served of late.
 *
 * @param span the time that was looked at
 */
record VacuumBacklog(DetectorContext context, String table, Sign sign, Duration span) {
    /** How the backlog shows. */
    enum Sign {
        /** It is due, and no vacuum finishes or stays at work. */
        UNSERVED,
        /** Vacuums finish, and it is no smaller. */
        NOTHING_REMOVED,
        /** A vacuum is at work most of the time. */
        SLOW,
        /** It is large, but vacuum is not due. */
        UNTRIGGERED,
        /** Vacuum would be due, if the server had kept count of it. */
        UNCOUNTED
    }

    /** The mean of one of the table's gauges. */
    double mean(Metric gauge) {
        return context.series(gauge.of(table)).mean(from(), context.now());
    }

    double last(Metric gauge) {
        return context.series(gauge.of(table)).last().orElse(0);
    }

    Instant from() {
        return context.ago(span);
    }

    ServerSettings settings() {
        return context.settings();
    }

    WatchedTables.Table state() {
        return watched().orElse(WatchedTables.Table.PLAIN);
    }

    /** Empty for a table that has no series of its own, whose options are not known. */
    Optional<WatchedTables.Table> watched() {
        return context.fact(WatchedTables.class).map(tables -> tables.named().get(table));
    }

    boolean hasOption(String name) {
        return state().options().containsKey(optionName(name));
    }

    /** The table's own value of an option that is also a setting, or else the server's. */
    String option(String name) {
        return state().options().getOrDefault(optionName(name), settings().text(name));
    }

    /** What {@code ALTER TABLE} calls the option. A TOAST table goes by its table's, unless it has some of its own. */
    String optionName(String name) {
        boolean ofToast =
                state().options().keySet().stream().anyMatch(key -> key.startsWith(WatchedTables.TOAST_OPTION));
        return ofToast ? WatchedTables.TOAST_OPTION + name : name;
    }

    /** Events about the table, newest first. The server's log names it without quotes. */
    List<Event> events(Event.Kind kind) {
        String logged = state().toastName().isEmpty() ? table.replace("\"", "") : state().toastName();
        return context.recent().events(kind, from()).stream()
                .filter(event -> event.subject().replace("\"", "").equals(logged))
                .toList();
    }
}
