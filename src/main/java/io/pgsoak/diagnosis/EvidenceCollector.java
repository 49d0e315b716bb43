package io.pgsoak.diagnosis;

import io.pgsoak.config.VerdictSettings;
import io.pgsoak.diagnosis.projection.RunModel;
import io.pgsoak.diagnosis.verdict.Evidence;
import io.pgsoak.diagnosis.verdict.LimitResult;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.Frame;
import io.pgsoak.history.FrameSum;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.RunHistory;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.Alert;
import io.pgsoak.model.Event;
import io.pgsoak.model.LoadStep;
import io.pgsoak.model.Metric;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Keeps from the engine's output what a verdict rests on, as a summary would read it from the store. */
final class EvidenceCollector {
    private static final int MAX_ALERTS = 10_000;
    private static final int MAX_EVENTS = 10_000;

    private final FrameSum totals = new FrameSum();
    private final Map<Alert.Id, Alert> alerts = new LinkedHashMap<>();
    private final List<Event> events = new ArrayList<>();

    /** The throughput of each step, by its beginning. */
    private final NavigableMap<Instant, Optional<Bucket>> steps = new TreeMap<>();

    private final Set<Instant> withoutLoad = new HashSet<>();

    void recall(RunHistory past) {
        past.alerts().forEach(alert -> alerts.put(alert.id(), alert));
        events.addAll(past.events(Evidence.EVENTS, Instant.EPOCH, RunHistory.FOR_EVER, MAX_EVENTS));
        past.steps().forEach(this::begin);
    }

    void add(Frame frame) {
        totals.add(frame);
        Bucket tps = frame.values().get(Metric.THROUGHPUT_TPS.of());
        Instant step = steps.floorKey(frame.start());
        if (tps != null && step != null && !withoutLoad.contains(step)) {
            steps.merge(
                    step,
                    Optional.of(tps),
                    (sum, more) -> sum.map(earlier -> earlier.plus(tps)).or(() -> more));
        }
    }

    void add(EngineOutput output) {
        for (Event event : output.events()) {
            if (event.kind() == Event.Kind.STEP_BEGAN) {
                begin(LoadStep.of(event));
            } else if (Evidence.EVENTS.contains(event.kind()) && events.size() < MAX_EVENTS) {
                events.add(event);
            }
        }
        output.frames().stream()
                .filter(frame -> frame.resolution() == Resolution.RAW)
                .forEach(this::add);
        output.alerts().forEach(change -> alerts.put(change.alert().id(), change.alert()));
        if (alerts.size() > MAX_ALERTS) {
            alerts.values().stream()
                    .filter(alert -> !alert.isFiring())
                    .findFirst()
                    .ifPresent(oldest -> alerts.remove(oldest.id()));
        }
    }

    Evidence of(VerdictSettings settings, RunTrend trend, RunModel model, boolean shortIntervals) {
        Double variation = (steps.isEmpty()
                        ? Stream.of(totals.get(Metric.THROUGHPUT_TPS.of()))
                        : steps.values().stream())
                .flatMap(Optional::stream)
                .flatMap(tps -> tps.variation().stream().boxed())
                .max(Double::compare)
                .orElse(null);
        return new Evidence(
                settings,
                totals,
                trend,
                model,
                List.copyOf(alerts.values()),
                LimitResult.check(settings.limits(), totals, trend, variation),
                List.copyOf(events),
                shortIntervals,
                null);
    }

    private void begin(LoadStep step) {
        steps.put(step.at(), Optional.empty());
        if (step.untimed()) {
            withoutLoad.add(step.at());
        }
    }
}
