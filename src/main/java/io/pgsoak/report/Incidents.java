package io.pgsoak.report;

import io.pgsoak.analysis.Outages;
import io.pgsoak.history.Archive;
import io.pgsoak.model.Event;
import io.pgsoak.model.Regime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What interrupted a run, from its events. */
record Incidents(Archive archive) {
    private static final int MOST = 10_000;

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
                        Optional.ofNullable(outage.figures().get(Outages.RECOVERY))
                                .map(Double::longValue)
                                .orElse(null),
                        outage.text()))
                .toList();
    }

    List<Summary.Order> orders() {
        return events(Regime.KINDS)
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

    private Stream<Event> events(Set<Event.Kind> kinds) {
        return archive.events(kinds, Instant.EPOCH, Archive.FOR_EVER, MOST).stream();
    }
}
