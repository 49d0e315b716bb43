package io.pgsoak.history;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;

/**
 * What expiry has left of a run's finer frames.
 *
 * @param secondsFrom a whole minute, before which seconds are left only in the kept minutes
 * @param minutesFrom a whole hour, before which minutes are left only in the hours of the kept minutes
 * @param kept the starts of the minutes whose seconds do not expire
 */
public record RetainedRanges(Instant secondsFrom, Instant minutesFrom, NavigableSet<Instant> kept) {
    /** A range, and the resolution in which to read it. */
    public record Span(Instant from, Instant to, Resolution resolution) {}

    /**
     * Cuts a range into spans, each of the resolution wanted or else the finest that is left. Where that is coarser, the
     * first span begins with the frame that holds the start of the range.
     */
    public List<Span> spans(Resolution wanted, Instant from, Instant to) {
        List<Span> spans = new ArrayList<>();
        for (Instant at = from; at.isBefore(to); ) {
            Resolution resolution = Collections.max(List.of(wanted, finest(at)));
            Instant until = wanted == Resolution.HOUR ? to : Collections.min(List.of(to, nextChange(at)));
            Instant start = resolution == wanted ? at : Resolution.floor(at, resolution.length());
            if (!spans.isEmpty() && spans.get(spans.size() - 1).resolution == resolution) {
                start = spans.remove(spans.size() - 1).from;
            }
            spans.add(new Span(start, until, resolution));
            at = until;
        }
        return spans;
    }

    private Resolution finest(Instant at) {
        if (!at.isBefore(secondsFrom) || kept.contains(Resolution.floor(at, Resolution.MINUTE.length()))) {
            return Resolution.RAW;
        }
        Instant hour = Resolution.floor(at, Resolution.HOUR.length());
        return at.isBefore(minutesFrom)
                        && kept.subSet(hour, hour.plus(Resolution.HOUR.length()))
                                .isEmpty()
                ? Resolution.HOUR
                : Resolution.MINUTE;
    }

    /** The next time at which the finest resolution may be another. */
    private Instant nextChange(Instant at) {
        if (!at.isBefore(secondsFrom)) {
            return Instant.MAX;
        }
        Instant nextKept = requireNonNullElse(kept.higher(at), secondsFrom);
        Duration hour = Resolution.HOUR.length();
        Duration minute = Resolution.MINUTE.length();
        return switch (finest(at)) {
            case RAW -> Resolution.floor(at, minute).plus(minute);
            case MINUTE ->
                Collections.min(List.of(
                        nextKept,
                        at.isBefore(minutesFrom) ? Resolution.floor(at, hour).plus(hour) : secondsFrom));
            case HOUR -> Collections.min(List.of(minutesFrom, Resolution.floor(nextKept, hour)));
        };
    }
}
