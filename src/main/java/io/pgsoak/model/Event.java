package io.pgsoak.model;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something that happened on the timeline.
 *
 * @param until the end of an event that has a length
 * @param subject what it concerns; for a gap, its reason
 */
public record Event(Kind kind, Instant at, @Nullable Instant until, String subject, String text) implements Input {
    /** The labels of these are stored, so they may never change. */
    public enum Kind implements Labelled {
        RUN_STARTED,
        RUN_RESUMED,
        RUN_ENDED,
        /** Time in which pgsoak itself was not running. It is neither counted nor judged. */
        GAP,
        ALERT_FIRED,
        ALERT_RESOLVED
    }

    public static Event of(Kind kind, Instant at, String subject, String text) {
        return new Event(kind, at, null, subject, text);
    }

    public static Event gap(Instant from, Instant to, String reason) {
        return new Event(
                Kind.GAP,
                from,
                to,
                reason,
                "pgsoak was not running for " + Words.duration(Duration.between(from, to)) + ".");
    }
}
