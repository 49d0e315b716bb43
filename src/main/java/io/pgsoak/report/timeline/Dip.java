package io.pgsoak.report.timeline;

import java.time.Instant;
import java.util.Comparator;

/**
 * Seconds in which next to nothing finished, or the minutes or hours that hold some.
 *
 * @param seconds how long it is known to have lasted
 */
public record Dip(Instant from, Instant to, double seconds, double lowestTps, double usualTps) {
    static final Comparator<Dip> WORST_FIRST =
            Comparator.comparingDouble(Dip::seconds).reversed();

    boolean overlaps(Instant start, Instant end) {
        return from.isBefore(end) && to.isAfter(start);
    }
}
