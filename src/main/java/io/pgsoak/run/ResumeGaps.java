package io.pgsoak.run;

import com.google.common.collect.Comparators;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Event;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.model.Metric;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The time between what a resumed run has recorded and its new start, as gaps. */
final class ResumeGaps {
    /** The last samples of a run may come this long after its last tick. */
    private static final Duration MAX_SHUTDOWN = Duration.ofMinutes(2);

    private ResumeGaps() {}

    /** Takes when pgsoak, running again, first found that the target was not there, if it did. */
    static List<Event> gaps(
            RunHistory past, LoadControlState controlState, @Nullable Instant waitingSince, Instant start) {
        List<Event> gaps = new ArrayList<>();
        Event pause = controlState.pause();
        Instant down = accountedUntil(past, controlState, MAX_SHUTDOWN);
        if (pause != null) {
            // A process that is killed during a pause has not recorded that gap.
            gaps.add(controlState.pauseGap(down, past.end()));
            down = Comparators.max(down, past.end());
        }
        Instant back = waitingSince == null
                ? start
                : Comparators.min(start, Comparators.max(down, waitingSince.truncatedTo(ChronoUnit.SECONDS)));
        gaps.add(Event.gap(down, back, "daemon_down"));
        gaps.add(Event.gap(back, start, "target_down", "pgsoak waited for the target"));
        gaps.removeIf(gap -> !gap.end().isAfter(gap.at()));
        return gaps;
    }

    /** The end of the last tick or gap, looking back for some time from the end of the history or the beginning of a pause. */
    static Instant accountedUntil(RunHistory past, LoadControlState controlState, Duration lookBack) {
        Event pause = controlState.pause();
        Instant from = (pause == null ? past.end() : pause.at()).minus(lookBack);
        List<Instant> ends =
                new ArrayList<>(List.of(Comparators.max(from, past.run().startedAt())));
        past.scan(
                Resolution.RAW,
                from,
                past.end(),
                Set.of(Metric.THROUGHPUT_TPS),
                frame -> Optional.ofNullable(frame.values().get(Metric.THROUGHPUT_TPS.of()))
                        .ifPresent(load -> ends.add(frame.start().plusSeconds(Math.round(load.weight())))));
        past.events(Set.of(Event.Kind.GAP), from, RunHistory.FOR_EVER, Integer.MAX_VALUE)
                .forEach(gap -> ends.add(gap.end()));
        return Collections.max(ends);
    }
}
