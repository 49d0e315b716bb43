package io.pgsoak.diagnosis.verdict;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import io.pgsoak.config.VerdictSettings;
import io.pgsoak.diagnosis.projection.RunModel;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.FrameSum;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.Alert;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Run;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Tick;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a verdict rests on.
 *
 * @param totals the whole run
 * @param events those of {@link #EVENTS}, oldest first within each kind
 * @param shortIntervals whether the private server's checkpoints were made more frequent than a real one's
 * @param ending null until the run has ended
 */
public record Evidence(
        VerdictSettings verdictSettings,
        FrameSum totals,
        RunTrend trend,
        RunModel model,
        List<Alert> alerts,
        List<LimitResult> limits,
        List<Event> events,
        boolean shortIntervals,
        Run.@Nullable Ending ending) {
    public static final Set<Event.Kind> EVENTS = Sets.immutableEnumSet(
            Event.Kind.FREEZE,
            Event.Kind.TRANSACTION_FAILED,
            Event.Kind.UNAVAILABLE,
            Event.Kind.COMMITS_UNCHECKED,
            Event.Kind.STATEMENT,
            Event.Kind.SOURCE_LOAD,
            Event.Kind.SOURCE_TABLE,
            Event.Kind.SOURCE_STATEMENT,
            Event.Kind.SOURCE_SETTING,
            Event.Kind.OUTAGE);

    /** The load that was done. */
    Duration elapsed() {
        return Duration.ofSeconds(Math.round(
                totals.get(Metric.THROUGHPUT_TPS.of()).map(Bucket::weight).orElse(0.0)));
    }

    double transactions() {
        return totals.get(Metric.THROUGHPUT_TPS.of()).map(Bucket::sum).orElse(0.0);
    }

    /** A counter's increase; 0 if it was never read. */
    double total(Metric counter, String... labels) {
        return requireNonNullElse(totals.total(counter, labels), 0L).doubleValue();
    }

    /** A gauge's last level; NaN if it was never read. */
    double last(SeriesKey gauge) {
        return totals.get(gauge).map(Bucket::last).orElse(Double.NaN);
    }

    boolean has(Metric metric) {
        return !totals.all(metric).isEmpty();
    }

    /** Whether the load comes from elsewhere. */
    boolean isWatched() {
        return totals.total(Metric.TRANSACTIONS, Tick.Watched.TYPE) != null && !has(Metric.TRANSACTION_ERRORS);
    }

    double windowSeconds() {
        return (double) verdictSettings.window().toSeconds();
    }

    /** When the last part of the time at the present rate began, such as its last third. */
    double startOfLast(double share) {
        return trend.seconds() - share * (trend.seconds() - trend.rateSince());
    }

    List<Event> events(Event.Kind kind) {
        return events.stream().filter(event -> event.kind() == kind).toList();
    }

    /** How to get what could not be measured, with a space before it; empty if nothing that begins so is missing. */
    String remedy(String what) {
        return unavailable(what).map(event -> " " + event.text()).orElse("");
    }

    /** The same, after saying what it is. */
    String unmeasured(String what) {
        return unavailable(what)
                .map(event -> " Not measured: " + event.subject() + ". " + event.text())
                .orElse("");
    }

    private Optional<Event> unavailable(String what) {
        return events(Event.Kind.UNAVAILABLE).stream()
                .filter(event -> event.subject().startsWith(what))
                .findFirst();
    }

    /** How to get what {@code pg_monitor} shows. */
    String monitorGrant() {
        return remedy("Other users' sessions");
    }
}
