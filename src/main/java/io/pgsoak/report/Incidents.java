package io.pgsoak.report;

import io.pgsoak.diagnosis.stats.OutageTracker;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Event;
import io.pgsoak.model.LoadControlState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What interrupted a run, from its events. */
record Incidents(RunHistory history) {
    private static final int MAX = 10_000;
    private static final int MAX_FAILED_ACTIONS = 10;

    List<Summary.Gap> gaps() {
        return events(Set.of(Event.Kind.GAP))
                .map(gap -> new Summary.Gap(gap.at(), gap.end(), gap.subject()))
                .toList();
    }

    List<Summary.Outage> outages() {
        return events(Set.of(Event.Kind.OUTAGE))
                .map(outage -> new Summary.Outage(
                        outage.at(),
                        outage.end(),
                        outage.subject(),
                        Duration.between(outage.at(), outage.end()).toSeconds(),
                        Optional.ofNullable(outage.figures().get(OutageTracker.RECOVERY))
                                .map(Double::longValue)
                                .orElse(null),
                        outage.text()))
                .toList();
    }

    List<Summary.Order> orders() {
        return events(LoadControlState.KINDS)
                .map(order -> new Summary.Order(order.at(), order.kind().label(), order.subject(), order.text()))
                .toList();
    }

    long serverRestarts() {
        return events(Set.of(Event.Kind.SERVER_RESTARTED)).count();
    }

    /** Null if none is known to be lost, and some may be. */
    @Nullable
    Long commitsLost() {
        long lost = events(Set.of(Event.Kind.COMMITS_LOST))
                .mapToLong(loss -> loss.figures().getOrDefault("commits", 0.0).longValue())
                .sum();
        return lost == 0
                        && events(Set.of(Event.Kind.COMMITS_UNCHECKED))
                                .findAny()
                                .isPresent()
                ? null
                : Long.valueOf(lost);
    }

    List<String> notUndone() {
        return events(Set.of(Event.Kind.UNDO_FAILED)).map(Event::text).toList();
    }

    List<String> failedActions() {
        return events(Set.of(Event.Kind.SCHEDULED))
                .filter(event -> event.figures().containsKey(Event.FAILED))
                .map(Event::text)
                .distinct()
                .limit(MAX_FAILED_ACTIONS)
                .toList();
    }

    private Stream<Event> events(Set<Event.Kind> kinds) {
        return history.events(kinds, Instant.EPOCH, RunHistory.FOR_EVER, MAX).stream();
    }
}
