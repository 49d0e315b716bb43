package io.pgsoak.report.text;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.model.Event;
import java.time.Instant;
import java.util.stream.Collectors;

/** A list of events, one to a paragraph. */
public final class EventsText {
    private static final int MAX_LISTED = 100;

    private EventsText() {}

    /** Takes them as JSON, in which form they are anonymized. Empty if there is none. */
    public static String render(JsonNode events) {
        return events.valueStream()
                        .limit(MAX_LISTED)
                        .map(event -> Labels.line(
                                Cells.time(Instant.parse(event.path("at").asText())) + "  ",
                                (event.path("kind").asText().equals(Event.Kind.NOTE.label()) ? "Note: " : "")
                                        + event.path("text").asText()))
                        .collect(Collectors.joining())
                + (events.size() > MAX_LISTED ? "An export of the run has the later ones.\n" : "");
    }
}
