package io.pgsoak.diagnosis.stats;

import io.pgsoak.model.Event;
import io.pgsoak.model.Tick;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Puts the server's error for each type of transaction on the timeline, at first and then at most once a window. */
public final class ErrorEvents {
    /** The subject of an error whose type is not known. */
    public static final String ANY_TYPE = "workload";

    private final Duration window;
    private final Map<String, Event> last = new HashMap<>();

    public ErrorEvents(Duration window) {
        this.window = window;
    }

    public Optional<Event> add(Tick tick) {
        if (!(tick instanceof Tick.Driven driven) || driven.lastError().isEmpty()) {
            return Optional.empty();
        }
        List<String> types = driven.operations().stream()
                .filter(operation -> operation.errors() > 0)
                .map(Tick.Operation::type)
                .toList();
        if (types.isEmpty()) {
            return Optional.empty();
        }
        // A tick has one error, which may be of any type that failed in it.
        String subject = types.size() == 1 ? types.get(0) : ANY_TYPE;
        Event before = last.get(subject);
        if (before != null
                && (before.text().equals(driven.lastError())
                        || before.at().plus(window).isAfter(tick.at()))) {
            return Optional.empty();
        }
        Event event = Event.of(Event.Kind.TRANSACTION_FAILED, tick.at(), subject, driven.lastError());
        last.put(subject, event);
        return Optional.of(event);
    }

    /** A sentence with the last error of a type, or else of any, with a space before it. Takes events, newest first. */
    public static String sentence(List<Event> failures, String type) {
        return Stream.concat(failures.stream().filter(event -> event.subject().equals(type)), failures.stream())
                .findFirst()
                .map(event -> " The last error was: " + event.text() + ".")
                .orElse("");
    }
}
