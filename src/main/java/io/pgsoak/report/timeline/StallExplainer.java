package io.pgsoak.report.timeline;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import io.pgsoak.diagnosis.detect.CauseContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.throughput.SlowPeriodComparison;
import io.pgsoak.diagnosis.throughput.ThroughputCauses;
import io.pgsoak.history.AggregateInterval;
import io.pgsoak.history.FactTracker;
import io.pgsoak.history.RecentHistory;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Diagnosis;
import io.pgsoak.model.Event;
import io.pgsoak.model.FactChange;
import io.pgsoak.model.Format;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.ServerSettings;
import io.pgsoak.model.Tick;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Explains the stalls of the past, with the causes that an alert would have tried at the time. */
public final class StallExplainer {
    private static final Duration USUAL = Duration.ofMinutes(1);
    private static final Duration MAX_BY_SECONDS = Duration.ofHours(3);
    private static final Duration MAX_BY_MINUTES = Duration.ofDays(8);
    private static final int MAX_EVENTS = 1000;

    /** The server as it was at the end of a stall.  */
    private record Past(Tick tick, Instant now, RecentHistory recent, List<Alert> alerts) implements CauseContext {
        @Override
        public @Nullable Double rate() {
            return null;
        }

        @Override
        public Duration window() {
            return USUAL;
        }

        @Override
        public Duration interval() {
            return Duration.ofSeconds(1);
        }

        @Override
        public Collection<Alert> firing(AlertName name) {
            return alerts.stream()
                    .filter(alert -> alert.name() == name
                            && !alert.firedAt().isAfter(now)
                            && requireNonNullElse(alert.resolvedAt(), Instant.MAX)
                                    .isAfter(now))
                    .toList();
        }
    }

    private final RunHistory history;
    private final List<Alert> alerts;
    private final List<FactChange> factChanges;

    private StallExplainer(RunHistory history) {
        this.history = history;
        this.alerts = history.alerts();
        this.factChanges = history.factChanges();
    }

    /** The longest stalls of a range, longest first. */
    public static List<Stall> stalls(RunHistory history, Instant from, Instant to, int limit) {
        TimeRange span = TimeRange.within(history, from, to);
        Duration length = span.length();
        Resolution resolution = length.compareTo(MAX_BY_SECONDS) <= 0
                ? Resolution.RAW
                : length.compareTo(MAX_BY_MINUTES) <= 0 ? Resolution.MINUTE : Resolution.HOUR;
        StallExplainer explainer = new StallExplainer(history);
        // A stall that goes on past the range is followed for a minute.
        return Dips.in(history, resolution, span.from(), span.to().plus(USUAL)).stream()
                .filter(dip -> dip.overlaps(span.from(), span.to()))
                .sorted(Dip.WORST_FIRST)
                .limit(limit)
                .map(dip -> resolution == Resolution.RAW ? dip : explainer.narrow(dip))
                .distinct()
                .map(explainer::explain)
                .toList();
    }

    private Dip narrow(Dip dip) {
        return Dips.in(history, Resolution.RAW, dip.from(), dip.to().plus(USUAL)).stream()
                .filter(finer -> finer.overlaps(dip.from(), dip.to()))
                .min(Dip.WORST_FIRST)
                .orElse(dip);
    }

    private Stall explain(Dip dip) {
        Optional<Diagnosis> known = alerts.stream()
                .filter(alert -> alert.name() == AlertName.THROUGHPUT_STALL
                        && dip.overlaps(alert.firedAt().minusSeconds(1), alert.firedAt()))
                .map(Alert::diagnosis)
                .findFirst();
        if (known.isPresent()) {
            return new Stall(
                    dip.from(),
                    dip.to(),
                    dip.seconds(),
                    known.get().cause(),
                    known.get().evidence(),
                    known.get().advice());
        }
        Explanation why = explanation(dip);
        String symptom = "Next to nothing finished for " + Format.millis(dip.seconds() * 1000) + ", where "
                + Format.number(dip.usualTps()) + " a second is usual. ";
        return new Stall(
                dip.from(), dip.to(), dip.seconds(), why.cause(), (symptom + why.evidence()).strip(), why.advice());
    }

    private Explanation explanation(Dip dip) {
        Instant start = dip.from().minus(USUAL);
        Instant end = Collections.min(List.of(dip.to(), dip.from().plus(USUAL)));
        RecentHistory recent = new RecentHistory(Duration.ofHours(1));
        // A counter that is read after the stall speaks for it too.
        history.scan(
                Resolution.RAW,
                start,
                end.plusSeconds(10),
                EnumSet.copyOf(Sets.filter(
                        EnumSet.allOf(Metric.class),
                        metric -> metric.kind() != Metric.Kind.LATENCY && !metric.isPerRelation())),
                frame -> {
                    if (frame.resolution() == Resolution.RAW) {
                        recent.add(frame);
                    }
                });
        history.events(Set.of(Event.Kind.BLOCKING, Event.Kind.CHECKPOINT), dip.from(), end.plusSeconds(1), MAX_EVENTS)
                .forEach(recent::add);
        FactTracker facts = new FactTracker();
        factChanges.stream().filter(change -> !change.since().isAfter(end)).forEach(facts::recall);
        recent.add(new ServerSettings(facts.of(FactChange.Kind.SETTING)), end);
        AggregateInterval slow = recent.interval(dip.from(), end, second -> true);
        if (slow.seconds() == 0) {
            return Explanation.unknown(
                    "The single seconds of that time have expired, so its cause cannot be told.",
                    "Raise store.keepSeconds to keep them for longer.");
        }
        Instant last = end.minusSeconds(1);
        Tick tick = recent.all(Metric.CLIENTS_CONNECTED).isEmpty()
                ? new Tick.Watched(last, 0, 0)
                : new Tick.Driven(last, List.of(), Latency.NONE, 0, Duration.ZERO, new Tick.Clients(0, 0, 0), "", null);
        return ThroughputCauses.explain(new SlowPeriodComparison(
                new Past(tick, end, recent, alerts),
                recent.interval(start, dip.from().minusSeconds(1), second -> true),
                slow,
                dip.from()));
    }
}
