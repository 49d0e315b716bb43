package io.pgsoak.report.compare;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Format;
import io.pgsoak.report.NotableEvents;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * Something that was done to a run or befell it, and that a reader of its figures must know.
 *
 * @param seconds since the run began, by the clock
 * @param kind the label of the event's kind
 */
public record RunEvent(double seconds, String kind, String subject, String text) {
    private static final int MAX_EVENTS = 50;
    private static final int MAX_TEXT = 400;
    /** The first of a run, and then one that says how many more there are. */
    static List<RunEvent> of(RunHistory history, Instant startedAt) {
        List<RunEvent> all = NotableEvents.of(history).stream()
                .map(event -> new RunEvent(
                        (double) Math.max(
                                0, Duration.between(startedAt, event.at()).toSeconds()),
                        event.kind().label(),
                        event.subject(),
                        Ascii.truncate(event.text(), MAX_TEXT, "...")))
                .toList();
        if (all.size() <= MAX_EVENTS) {
            return all;
        }
        RunEvent rest = new RunEvent(
                all.get(MAX_EVENTS).seconds,
                "more",
                "",
                "The run's own report has " + Format.count(all.size() - MAX_EVENTS, "more event") + ".");
        return Stream.concat(all.stream().limit(MAX_EVENTS), Stream.of(rest)).toList();
    }

    /** From an export, which may hold anything. */
    static List<RunEvent> read(JsonNode list) {
        return list.valueStream()
                .limit(MAX_EVENTS + 1)
                .map(event -> new RunEvent(
                        event.path("seconds").asInt(),
                        event.path("kind").asText(),
                        event.path("subject").asText(),
                        Ascii.truncate(event.path("text").asText(), MAX_TEXT, "...")))
                .toList();
    }
}
