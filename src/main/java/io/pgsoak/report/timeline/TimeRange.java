package io.pgsoak.report.timeline;

import io.pgsoak.history.RunHistory;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;

/** Whole seconds of a run. */
record TimeRange(Instant from, Instant to) {
    /** The part of a range that the run covers, which may be empty. */
    static TimeRange within(RunHistory history, Instant from, Instant to) {
        Instant first =
                Collections.max(List.of(from, history.run().startedAt())).truncatedTo(ChronoUnit.SECONDS);
        return new TimeRange(first, Collections.max(List.of(first, Collections.min(List.of(to, history.end())))));
    }

    Duration length() {
        return Duration.between(from, to);
    }
}
