package io.pgsoak.history;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.pgsoak.model.Event;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.model.LoadStep;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.DoublePredicate;
import org.jspecify.annotations.Nullable;

/**
 * The whole run so far, for trends. Its time is seconds of load, so gaps are not in it. The older an interval is, the longer
 * it may be, so that a year takes a few hundred.
 */
public final class RunTrend {
    /** Each of these has a series for each of up to hundreds of relations, which are too many to keep for all. */
    private static final Set<Metric> KEPT_BY_RELATION = Sets.immutableEnumSet(
            Metric.RELATION_BLOAT_BYTES,
            Metric.RELATION_UNEXPLAINED_BYTES,
            Metric.DEAD_ROWS,
            Metric.AUTOVACUUMS,
            Metric.MANUAL_VACUUMS,
            Metric.VACUUM_RUNNING,
            Metric.ROWS_UPDATED,
            Metric.ROWS_HOT_UPDATED,
            Metric.FREEZE_DUE_IDS);

    /** A histogram is kept as a bucket whose weight is its count, and whose mean is its mean time. */
    static final Set<Metric> KEPT = Sets.immutableEnumSet(Sets.filter(
            EnumSet.allOf(Metric.class), metric -> KEPT_BY_RELATION.contains(metric) || !metric.isPerRelation()));

    private static final double COARSEST = 1.0 / 32;

    private static final double MAX_SECONDS_BETWEEN_SAMPLES = 600;
    private static final int INTERVALS_PER_WINDOW = 4;
    private static final Duration MAX_READ_IN_SECONDS = Duration.ofMinutes(20);
    private static final Duration MAX_READ_IN_MINUTES = Duration.ofHours(12);

    /** No sample comes this late, and seconds are read only after it. */
    private static final Duration SETTLING = MAX_READ_IN_SECONDS.plusMinutes(10);

    /** An interval, and where it lies on the clock and in seconds of load. */
    record Interval(Instant start, double from, double to, AggregateInterval interval) {}

    private final long finestSeconds;
    private final double coarsest;
    private final Set<Metric> kept;
    private final List<Interval> closed = new ArrayList<>();
    private final Map<SeriesKey, TrendSeries> curves = new HashMap<>();
    private final SortedSet<SeriesKey> timedTypes = new TreeSet<>();
    private AggregateInterval open = new AggregateInterval();
    private @Nullable Instant openedAt;
    private @Nullable Event rateChange;
    private @Nullable LoadStep step;
    private double rateSince;

    public RunTrend(Duration window) {
        this(Math.max(1, window.toSeconds() / INTERVALS_PER_WINDOW), COARSEST, KEPT);
    }

    /**
     * One of other metrics, or of another fineness.
     *
     * @param coarsest no interval is longer than this share of its age
     */
    public RunTrend(long finestSeconds, double coarsest, Set<Metric> kept) {
        this.finestSeconds = finestSeconds;
        this.coarsest = coarsest;
        this.kept = kept;
    }

    /** The minutes from here on must not expire while the trend of a run may be rebuilt. */
    public static Instant readsMinutesFrom(Instant end) {
        return Resolution.floor(end.minus(MAX_READ_IN_MINUTES), Resolution.HOUR.length());
    }

    /** Nor the seconds from here on. */
    public static Instant readsSecondsFrom(Instant end, Duration window) {
        boolean finely = window.dividedBy(INTERVALS_PER_WINDOW).compareTo(Resolution.MINUTE.length()) < 0;
        return Resolution.floor(
                finely ? end.minus(MAX_READ_IN_SECONDS) : end.minusSeconds(1), Resolution.MINUTE.length());
    }

    /** The trend of what is stored. */
    public static RunTrend of(RunHistory history, Duration window) {
        RunTrend trend = new RunTrend(window);
        trend.read(history, history.end());
        return trend;
    }

    /** Fills an empty one with what was stored up to a time. */
    public void read(RunHistory history, Instant end) {
        Instant minutes = readsMinutesFrom(end);
        Instant seconds = readsSecondsFrom(end, Duration.ofSeconds(finestSeconds * INTERVALS_PER_WINDOW));
        Instant settled = Resolution.floor(end.minus(SETTLING), Resolution.MINUTE.length());
        readSettled(history, minutes, settled);
        read(history, Resolution.MINUTE, settled, seconds);
        read(history, Resolution.RAW, seconds, end);
        close();
        // A command during a pause comes after the last frame.
        Instant until = end.isBefore(history.end()) ? end : RunHistory.FOR_EVER;
        history.events(Set.of(Event.Kind.RATE_CHANGED), Instant.EPOCH, until, LoadControlState.MAX_COMMANDS).stream()
                .reduce((earlier, later) -> later)
                .ifPresent(change -> changeRate(change, secondAt(change.at())));
        history.steps().stream().filter(next -> next.at().isBefore(until)).forEach(this::begin);
    }

    private void readSettled(RunHistory history, Instant minutes, Instant until) {
        TrendCache.Key key = new TrendCache.Key(history.run().id(), finestSeconds, coarsest, kept, minutes);
        TrendCache.Entry known = history.trendCache().get(key, until).orElse(null);
        if (known == null) {
            read(history, Resolution.HOUR, Instant.EPOCH, minutes);
        } else {
            copyFrames(known.trend());
        }
        read(history, Resolution.MINUTE, known == null ? minutes : known.until(), until);
        if (!closed.isEmpty() && (known == null || known.until().isBefore(until))) {
            RunTrend copy = new RunTrend(finestSeconds, coarsest, kept);
            copy.copyFrames(this);
            history.trendCache().put(key, new TrendCache.Entry(copy, until));
        }
    }

    private void copyFrames(RunTrend other) {
        other.closed.forEach(
                placed -> closed.add(new Interval(placed.start, placed.from, placed.to, placed.interval.copy())));
        timedTypes.addAll(other.timedTypes);
        open = other.open.copy();
        openedAt = other.openedAt;
    }

    private void read(RunHistory history, Resolution resolution, Instant from, Instant to) {
        List<Frame> frames = new ArrayList<>();
        history.scan(resolution, from, to, kept, frames::add);
        // A tick of a live run comes after the samples of its second.
        frames.sort(Comparator.comparing((Frame frame) -> frame.start().getEpochSecond())
                .thenComparing(frame -> frame.source().equals(Frame.LOAD)));
        frames.forEach(this::add);
    }

    public void add(Frame frame) {
        frame.values().forEach((key, bucket) -> {
            if (kept.contains(key.metric())) {
                open.add(key, bucket);
            }
        });
        frame.latencies().forEach((key, times) -> {
            if (kept.contains(key.metric()) && times.count() > 0) {
                open.add(key, Bucket.ofIncrease(times.totalSeconds(), (double) times.count()));
            }
        });
        if (frame.source().equals(Frame.LOAD)) {
            openedAt = requireNonNullElse(openedAt, frame.start());
            if (open.seconds() >= (double) finestSeconds) {
                close();
            }
        }
    }

    /** Takes in the last few seconds, however few they are. */
    public void close() {
        if (openedAt == null) {
            return;
        }
        double end = seconds() + open.seconds();
        closed.add(new Interval(openedAt, seconds(), end, open));
        timedTypes.addAll(open.keys(Metric.TRANSACTION_LATENCY_SECONDS));
        open = new AggregateInterval();
        openedAt = null;
        curves.clear();
        for (int i = 0; i + 1 < closed.size(); i++) {
            Interval older = closed.get(i);
            Interval newer = closed.get(i + 1);
            if (newer.to - older.from <= coarsest * (end - newer.to)) {
                older.interval.add(newer.interval);
                closed.set(i, new Interval(older.start, older.from, newer.to, older.interval));
                closed.remove(i + 1);
            }
        }
    }

    /** Hears of a change of the rate that has just been made. */
    public void changeRate(Event change) {
        changeRate(change, seconds() + open.seconds());
    }

    private void changeRate(Event change, double second) {
        rateChange = change;
        rateSince = second;
    }

    public void begin(LoadStep next) {
        step = next;
        rateSince = Math.max(rateSince, (double) next.fromSecond());
    }

    /** The present one, if the run has steps. */
    public Optional<LoadStep> step() {
        return Optional.ofNullable(step);
    }

    /** When the rate was last changed or a step began, or 0. Throughput from before then cannot be compared with that after. */
    public double rateSince() {
        return rateSince;
    }

    /** Whether the load has a fixed rate at present, given whether it began with one. */
    public boolean hasFixedRate(boolean atFirst) {
        return rateChange == null ? atFirst : rateChange.figures().containsKey(LoadControlState.RATE);
    }

    /** How much load it covers. The last few seconds are not in it yet. */
    public double seconds() {
        return closed.isEmpty() ? 0 : closed.get(closed.size() - 1).to;
    }

    /** The shortest time that it can tell apart. */
    public double resolution() {
        return closed.subList(Math.max(0, closed.size() - INTERVALS_PER_WINDOW), closed.size()).stream()
                .mapToDouble(placed -> placed.to - placed.from)
                .reduce((double) finestSeconds, Math::max);
    }

    /** Only for a metric that it keeps. Any other would seem to have been nothing throughout. */
    public TrendSeries curve(SeriesKey key) {
        checkArgument(kept.contains(key.metric()), "Add %s to RunTrend.KEPT_BY_RELATION.", key.metric());
        return curves.computeIfAbsent(key, unused -> new TrendSeries(closed, key));
    }

    /** The latency series of each type of transaction that has been timed. */
    public List<SeriesKey> timedTypes() {
        return List.copyOf(timedTypes);
    }

    /** The series that a metric had when it was last sampled; none if that was long ago. */
    public List<SeriesKey> latest(Metric metric) {
        return Lists.reverse(closed).stream()
                .takeWhile(placed -> placed.to >= seconds() - MAX_SECONDS_BETWEEN_SAMPLES)
                .map(placed -> placed.interval.keys(metric))
                .filter(keys -> !keys.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    /** All series over a range, and over as little more as its intervals allow. */
    public AggregateInterval between(double from, double to) {
        AggregateInterval merged = new AggregateInterval();
        for (Interval placed : closed) {
            if (placed.to > from && placed.from < to) {
                merged.add(placed.interval);
            }
        }
        return merged;
    }

    /** All series over those intervals since a time whose throughput passes a test. */
    public AggregateInterval where(double from, DoublePredicate tps) {
        AggregateInterval merged = new AggregateInterval();
        closed.stream()
                .filter(placed -> placed.to > from && tps.test(placed.interval.tps()))
                .forEach(placed -> merged.add(placed.interval));
        return merged;
    }

    /**
     * When a test of a range, in seconds of load, last stopped passing: the run's start if it never passed, and empty if it
     * still does.
     */
    public Optional<Instant> failingSince(BiPredicate<Double, Double> well) {
        return Lists.reverse(closed).stream()
                .takeWhile(placed -> !well.test(placed.from, placed.to))
                .map(Interval::start)
                .reduce((later, earlier) -> earlier);
    }

    /** How many seconds of load had been done at a time. */
    public double secondAt(Instant time) {
        double second = 0;
        for (Interval placed : closed) {
            if (!placed.start.isAfter(time)) {
                second = Math.min(
                        placed.to,
                        placed.from
                                + (double) Duration.between(placed.start, time).toSeconds());
            }
        }
        return second;
    }
}
