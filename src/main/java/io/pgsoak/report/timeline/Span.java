package io.pgsoak.report.timeline;

import io.pgsoak.history.Archive;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;

/** Whole seconds of a run. */
record Span(Instant from, Instant to) {
    /** The part of a range that the run covers, which may be empty. */
    static Span within(Archive archive, Instant from, Instant to) {
        Instant first =
                Collections.max(List.of(from, archive.run().startedAt())).truncatedTo(ChronoUnit.SECONDS);
        return new Span(first, Collections.max(List.of(first, Collections.min(List.of(to, archive.end())))));
    }

    Duration length() {
        return Duration.between(from, to);
    }
}
