package io.pgsoak.report.timeline;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Surroundings;
import io.pgsoak.detect.throughput.cause.Contrast;
import io.pgsoak.detect.throughput.cause.ThroughputCauses;
import io.pgsoak.history.Archive;
import io.pgsoak.history.Recent;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.Stretch;
import io.pgsoak.model.Event;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Tick;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Alert;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Diagnosis;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Explains the stalls of the past, with the causes that an alert would have tried at the time. */
public final class Hindsight {
    private static final Duration USUAL = Duration.ofMinutes(1);
    private static final Duration LONGEST_BY_SECONDS = Duration.ofHours(3);
    private static final Duration LONGEST_BY_MINUTES = Duration.ofDays(8);
    private static final int MOST_EVENTS = 1000;

    /** The server as it was at the end of a stall. Its settings of that time are not known. */
    private record Past(Tick tick, Instant now, Recent recent, List<Alert> alerts) implements Surroundings {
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
        public boolean isFiring(AlertName name) {
            return alerts.stream()
                    .anyMatch(alert -> alert.name() == name
                            && !alert.firedAt().isAfter(now)
                            && requireNonNullElse(alert.resolvedAt(), Instant.MAX)
                                    .isAfter(now));
        }
    }

    private final Archive archive;
    private final List<Alert> alerts;

    private Hindsight(Archive archive) {
        this.archive = archive;
        this.alerts = archive.alerts();
    }

    /** The longest stalls of a range, longest first. */
    public static List<Stall> stalls(Archive archive, Instant from, Instant to, int limit) {
        Span span = Span.within(archive, from, to);
        Duration length = span.length();
        Resolution resolution = length.compareTo(LONGEST_BY_SECONDS) <= 0
                ? Resolution.RAW
                : length.compareTo(LONGEST_BY_MINUTES) <= 0 ? Resolution.MINUTE : Resolution.HOUR;
        Hindsight hindsight = new Hindsight(archive);
        // A stall that goes on past the range is followed for a minute.
        return Dips.in(archive, resolution, span.from(), span.to().plus(USUAL)).stream()
                .filter(dip -> dip.overlaps(span.from(), span.to()))
                .sorted(Dip.WORST_FIRST)
                .limit(limit)
                .map(dip -> resolution == Resolution.RAW ? dip : hindsight.narrow(dip))
                .distinct()
                .map(hindsight::explain)
                .toList();
    }

    private Dip narrow(Dip dip) {
        return Dips.in(archive, Resolution.RAW, dip.from(), dip.to().plus(USUAL)).stream()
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
        String symptom = "Next to nothing finished for " + Words.millis(dip.seconds() * 1000) + ", where "
                + Words.number(dip.usualTps()) + " a second is usual. ";
        return new Stall(
                dip.from(), dip.to(), dip.seconds(), why.cause(), (symptom + why.evidence()).strip(), why.advice());
    }

    private Explanation explanation(Dip dip) {
        Instant start = dip.from().minus(USUAL);
        Instant end = Collections.min(List.of(dip.to(), dip.from().plus(USUAL)));
        Recent recent = new Recent(Duration.ofHours(1));
        // A counter that is read after the stall speaks for it too.
        archive.scan(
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
        archive.events(Set.of(Event.Kind.BLOCKING, Event.Kind.CHECKPOINT), dip.from(), end.plusSeconds(1), MOST_EVENTS)
                .forEach(recent::add);
        Stretch slow = recent.stretch(dip.from(), end, second -> true);
        if (slow.seconds() == 0) {
            return Explanation.unknown(
                    "The single seconds of that time have expired, so its cause cannot be told.",
                    "Raise store.keepSeconds to keep them for longer.");
        }
        Instant last = end.minusSeconds(1);
        Tick tick = recent.all(Metric.CLIENTS_CONNECTED).isEmpty()
                ? new Tick.Watched(last, 0, 0)
                : new Tick.Driven(last, List.of(), Latency.NONE, 0, Duration.ZERO, new Tick.Clients(0, 0, 0), "", null);
        return ThroughputCauses.explain(new Contrast(
                new Past(tick, end, recent, alerts),
                recent.stretch(start, dip.from().minusSeconds(1), second -> true),
                slow,
                dip.from()));
    }
}
