package io.pgsoak.diagnosis.projection;

import com.google.common.collect.EvictingQueue;
import com.google.common.collect.Sets;
import io.pgsoak.history.FactTracker;
import io.pgsoak.history.Frame;
import io.pgsoak.history.RunHistory;
import io.pgsoak.history.RunTrend;
import io.pgsoak.history.TrendSeries;
import io.pgsoak.model.Event;
import io.pgsoak.model.FactChange;
import io.pgsoak.model.LoadStep;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.ServerSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/** What the model is fitted to: a trend that has each relation's rows and size, the facts, and the last vacuums in the log. */
public final class Observations {
    private static final Set<Metric> METRICS = Sets.immutableEnumSet(
            Metric.THROUGHPUT_TPS,
            Metric.DATABASE_SIZE_BYTES,
            Metric.OTHER_DATABASES_BYTES,
            Metric.TABLES_WATCHED,
            Metric.RELATION_SIZE_BYTES,
            Metric.RELATION_TOAST_BYTES,
            Metric.RELATION_LIVE_BYTES,
            Metric.LIVE_ROWS,
            Metric.DEAD_ROWS,
            Metric.DEAD_ROWS_UNCOUNTED,
            Metric.ROWS_INSERTED,
            Metric.ROWS_UPDATED,
            Metric.ROWS_HOT_UPDATED,
            Metric.ROWS_DELETED,
            Metric.RELATION_AGE_XIDS,
            Metric.RELATION_AGE_MULTIXACTS,
            Metric.AUTOVACUUMS,
            Metric.MANUAL_VACUUMS,
            Metric.VACUUM_RUNNING,
            Metric.VACUUM_LOCKED_OUT,
            Metric.VACUUM_ELAPSED_SECONDS,
            Metric.XIDS_ASSIGNED,
            Metric.MULTIXACTS_ASSIGNED,
            Metric.HORIZON_AGE_XIDS,
            Metric.HORIZON_HELD_SECONDS,
            Metric.VALUES_LEFT,
            Metric.WAL_BYTES,
            Metric.WAL_SIZE_BYTES,
            Metric.WAL_SIZE_BOUND_BYTES,
            Metric.MAX_WAL_SIZE_BYTES,
            Metric.WAL_RETAINED_BYTES,
            Metric.DISK_FREE_BYTES,
            Metric.CLUSTER_SKEW_RATIO);

    private static final long FINEST_SECONDS = 5;
    private static final double COARSEST = 1.0 / 12;
    private static final int MAX_VACUUMS = 500;
    /** The stored vacuums are read back over ever longer times, until there are enough. */
    private static final int LONGER = 8;

    private static final int MAX_EVENTS_READ = 40 * MAX_VACUUMS;

    final RunTrend trend = new RunTrend(FINEST_SECONDS, COARSEST, METRICS);
    /** Oldest first. */
    final Queue<Event> vacuums = EvictingQueue.create(MAX_VACUUMS);
    /** The parent of each table that has been a partition. */
    final Map<String, String> parents = new HashMap<>();
    /** What holds the horizon, by its kind and scope. */
    final Map<String, FactChange> holders = new HashMap<>();

    /** How often a setting or a table's options have changed. */
    long settingsChanges;

    boolean missesSequences;

    private final FactTracker facts = new FactTracker();
    private Instant costsSince = Instant.EPOCH;

    /** What was stored up to a time. */
    public static Observations of(RunHistory history, Instant until) {
        Observations seen = new Observations();
        seen.trend.read(history, until);
        history.factChanges().stream()
                .filter(change -> !change.since().isAfter(until))
                .forEach(seen::add);
        history.events(Set.of(Event.Kind.UNAVAILABLE), Instant.EPOCH, until, MAX_EVENTS_READ)
                .forEach(seen::add);
        Duration length = Duration.between(history.run().startedAt(), until);
        List<Event> vacuums = List.of();
        for (Duration back = Duration.ofMinutes(2);
                vacuums.size() < MAX_VACUUMS
                        && back.compareTo(length.plusMinutes(1).multipliedBy(LONGER)) < 0;
                back = back.multipliedBy(LONGER)) {
            vacuums = history.events(Set.of(Event.Kind.AUTOVACUUM), until.minus(back), until, MAX_EVENTS_READ);
        }
        vacuums.stream().filter(vacuum -> !vacuum.end().isAfter(until)).forEach(seen::add);
        return seen;
    }

    public void add(Frame frame) {
        trend.add(frame);
    }

    public void add(Event event) {
        if (event.kind() == Event.Kind.AUTOVACUUM) {
            vacuums.add(event);
        } else if (event.kind() == Event.Kind.RATE_CHANGED) {
            trend.changeRate(event);
        } else if (event.kind() == Event.Kind.UNAVAILABLE) {
            missesSequences |= event.subject().equals("Sequences");
        } else if (event.kind() == Event.Kind.STEP_BEGAN) {
            trend.begin(LoadStep.of(event));
        }
    }

    public void add(FactChange change) {
        facts.recall(change);
        if (change.kind() == FactChange.Kind.SETTING || change.kind() == FactChange.Kind.TABLE_OPTIONS) {
            settingsChanges++;
        }
        String value = change.value();
        if (change.kind() == FactChange.Kind.PARTITION && value != null) {
            parents.put(change.subject(), value);
        } else if (change.kind() == FactChange.Kind.XMIN_HOLDER) {
            holders.compute(change.subject(), (subject, before) -> value == null ? null : change);
        } else if (change.subject().contains("vacuum_cost_")
                || String.valueOf(value).contains("vacuum_cost_")) {
            costsSince = change.since();
        }
    }

    /** The load that it covers. */
    public double seconds() {
        return trend.seconds();
    }

    ServerSettings settings() {
        return new ServerSettings(facts(FactChange.Kind.SETTING));
    }

    Map<String, String> facts(FactChange.Kind kind) {
        return facts.of(kind);
    }

    /** Vacuums that began before this slept by other settings. */
    Instant costsSince() {
        return costsSince;
    }

    TrendSeries databaseSize() {
        return curve(Metric.DATABASE_SIZE_BYTES.of());
    }

    TrendSeries curve(SeriesKey key) {
        return trend.curve(key);
    }
}
