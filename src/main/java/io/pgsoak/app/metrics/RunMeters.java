package io.pgsoak.app.metrics;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.diagnosis.RunStatus;
import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.model.AlertChange;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Event;
import io.pgsoak.model.Run;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Severity;
import io.pgsoak.report.Summary;
import io.pgsoak.run.control.RunObserver;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The meters that are no series of the history: which run this is, how far it has come, and how it is judged. */
final class RunMeters implements RunObserver {
    static final String PREFIX = "pgsoak.";

    /** How much load goes by between two verdicts, unless an alert changes. */
    private static final Duration VERDICT_INTERVAL = Duration.ofSeconds(30);

    private final MeterRegistry registry;

    private final Map<Event.Kind, Counter> events = new EnumMap<>(Event.Kind.class);
    private final List<Meter> whileLoaded = new ArrayList<>();
    private final List<Meter> untilNextRun = new ArrayList<>();
    private boolean shortIntervals;
    private Duration verdictDue = Duration.ZERO;
    private volatile Verdict.@Nullable Answer verdict;
    private volatile @Nullable RunStatus status;

    RunMeters(MeterRegistry registry) {
        this.registry = registry;

        gauge("run_active", "1 while a run is going on, paused or not, else 0", () -> now(unused -> 1, 0));
        gauge("run_paused", "1 while its load is paused, else 0", () -> now(now -> now.paused() ? 1 : 0, 0));
        for (AlertName name : AlertName.values()) {
            for (Severity severity : Severity.values()) {
                gauge(
                        "alerts_firing",
                        "Alerts that are firing",
                        () -> now(now -> firing(now, name, severity), 0),
                        "alert",
                        name.label(),
                        "severity",
                        severity.label());
            }
        }
        // All from the start, since a counter that appears at 1 shows no increase.
        for (Event.Kind kind : Event.Kind.values()) {
            events.put(
                    kind,
                    Counter.builder(PREFIX + "events")
                            .description("Events on the timeline")
                            .tag("kind", kind.label())
                            .register(registry));
        }
    }

    @Override
    public void loadBegins(Run run) {
        remove(untilNextRun);
        Run.Setup setup = run.setup();
        whileLoaded.add(gauge(
                "run.info",
                "1, with what the run under load is",
                () -> 1,
                "run",
                run.id(),
                "target",
                setup.target(),
                "server_version",
                setup.serverVersion(),
                "workload",
                setup.workload()));
        whileLoaded.add(gauge(
                "run_start_time_seconds",
                "When the run began, since 1970",
                () -> run.startedAt().getEpochSecond(),
                "run",
                run.id()));
        whileLoaded.add(gauge(
                "run_elapsed_seconds",
                "Load that the run has done, without gaps and across restarts",
                () -> now(now -> (double) now.elapsed().toSeconds(), Double.NaN)));
        whileLoaded.add(gauge(
                "run_left_seconds",
                "Load that it has yet to do; infinite for a run without an end",
                () -> now(RunMeters::left, Double.NaN)));
        shortIntervals = run.setup().shortIntervals();
        verdict = null;
        verdictDue = Duration.ZERO;
        for (Verdict.Answer answer : Verdict.Answer.values()) {
            untilNextRun.add(gauge(
                    "run_verdict",
                    "1 for the verdict on the run so far, and 0 for the others",
                    () -> Optional.ofNullable(verdict)
                            .map(known -> known == answer ? 1.0 : 0.0)
                            .orElse(Double.NaN),
                    "run",
                    run.id(),
                    "verdict",
                    answer.label()));
        }
    }

    @Override
    public void advanced(EngineOutput output, RunStatus now, boolean stored) {
        status = now;
        output.events().stream().map(Event::kind).map(events::get).forEach(Counter::increment);
        if (now.elapsed().compareTo(verdictDue) >= 0 || output.alerts().stream().anyMatch(AlertChange::isNews)) {
            verdictDue = now.elapsed().plus(VERDICT_INTERVAL);
            try {
                verdict = Verdict.of(now.evidence().apply(shortIntervals)).answer();
            } catch (RuntimeException e) {
                LoggerFactory.getLogger(RunMeters.class)
                        .debug("The verdict cannot be worked out, and stays as it was.", e);
            }
        }
    }

    @Override
    public void runEnded(Summary summary) {
        verdict = summary.verdict();
    }

    @Override
    public void loadEnded() {
        remove(whileLoaded);
        status = null;
    }

    private Gauge gauge(String name, String description, Supplier<Number> value, String... labels) {
        return Gauge.builder(PREFIX + name, value)
                .description(description)
                .tags(labels)
                .register(registry);
    }

    private void remove(List<Meter> meters) {
        meters.forEach(registry::remove);
        meters.clear();
    }

    private double now(ToDoubleFunction<RunStatus> figure, double withoutLoad) {
        RunStatus now = status;
        return now == null ? withoutLoad : figure.applyAsDouble(now);
    }

    private static double left(RunStatus now) {
        Duration left = now.left();
        return left == null ? Double.POSITIVE_INFINITY : (double) left.toSeconds();
    }

    private static double firing(RunStatus now, AlertName name, Severity severity) {
        return (double) now.firing().stream()
                .filter(alert -> alert.name() == name && alert.diagnosis().severity() == severity)
                .count();
    }

    /** A series' labels. */
    static Tags tags(SeriesKey key) {
        return Tags.of(key.namedLabels().entrySet().stream()
                .map(label -> Tag.of(label.getKey(), label.getValue()))
                .toList());
    }
}
