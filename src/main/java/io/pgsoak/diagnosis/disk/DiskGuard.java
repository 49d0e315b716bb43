package io.pgsoak.diagnosis.disk;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.config.Config;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.Frame;
import io.pgsoak.history.RecentHistory;
import io.pgsoak.history.RunHistory;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the load from filling a disk. When the target's is nearly full it pauses the load at once, and ends the run
 * unless room comes back. pgsoak fills its own so slowly that it only waits, and then ends the run.
 */
public final class DiskGuard {
    /** The figure of a stop for the target's disk: what was free on it. */
    static final String TARGET_FREE = "targetFreeBytes";

    /** Besides two samples, the time that the server goes on writing after the command to pause. */
    private static final Duration PAUSE_DELAY = Duration.ofSeconds(5);

    /** For this long after a pause, one fall at the pace that caused it is enough for the next. */
    private static final Duration RECENT_PAUSE = Duration.ofMinutes(2);

    /** What the room is worked out from. Each has a sampler of its own, so they come in one by one. */
    private static final List<Metric> PARTS = List.of(
            Metric.DISK_FREE_BYTES,
            Metric.DATABASE_SIZE_BYTES,
            Metric.WAL_SIZE_BYTES,
            Metric.WAL_SIZE_BOUND_BYTES,
            Metric.OTHER_DATABASES_BYTES);

    /** The free bytes at a time, the pace at which they were taken since the time before, and how many parts were known. */
    private record Room(Instant at, double bytes, double pace, long parts) {}

    private final Config config;
    private final double reserve;
    private @Nullable Room room;
    /** The room at the last pause, and the pace that was feared. */
    private Room held = new Room(Instant.EPOCH, 0, 0, 0);

    private @Nullable Instant heldSince;
    private @Nullable Instant ownLowSince;

    public DiskGuard(Config config) {
        this.config = config;
        this.reserve = (double) config.guard().minFreeBytes();
    }

    /** The order that a new frame calls for, if any. */
    public Optional<Event> advance(Frame frame, RecentHistory recent, LoadControlState controlState) {
        if (reserve == 0 || controlState.stop() != null) {
            return Optional.empty();
        }
        Instant now = frame.start();
        Bucket own = frame.values().get(Metric.DRIVER_DISK_FREE_BYTES.of());
        if (own != null) {
            // On a disk that is full already the end could not be recorded, so the run goes on in memory.
            ownLowSince = own.last() < reserve && own.last() >= Math.min(reserve / 2, 1 << 20)
                    ? requireNonNullElse(ownLowSince, now)
                    : null;
            if (hasWaited(ownLowSince, now) && !controlState.isHeldByGuard()) {
                return stop(now, "pgsoak's own disk" + hasOnly(own.last()), Map.of());
            }
        }
        if (config.load().onlyWatches()) {
            return Optional.empty();
        }
        boolean measured = frame.values().keySet().stream().anyMatch(key -> key.metric() == Metric.DISK_FREE_BYTES)
                || (frame.values().containsKey(Metric.DATABASE_SIZE_BYTES.of())
                        && recent.all(Metric.DISK_FREE_BYTES).isEmpty());
        Room before = room;
        if (measured) {
            long parts =
                    PARTS.stream().filter(part -> !recent.all(part).isEmpty()).count();
            free(recent)
                    .ifPresent(bytes -> room = new Room(
                            now, bytes, before == null || before.parts != parts ? 0 : pace(before, now, bytes), parts));
        }
        Room present = room;
        if (present == null) {
            return Optional.empty();
        }
        if (controlState.isHeldByGuard()) {
            return whileHeld(now, present);
        }
        // One large file that somebody has copied in is no pace, so it takes two falls in a row.
        double earlier = Math.max(
                before == null ? 0 : before.pace, held.at.plus(RECENT_PAUSE).isAfter(now) ? held.pace : 0);
        double pace = Math.max(0, Math.min(earlier, present.pace));
        double seconds = (double)
                config.sampling().interval().multipliedBy(2).plus(PAUSE_DELAY).toSeconds();
        if (!measured || controlState.isPaused() || present.bytes - pace * seconds >= reserve) {
            return Optional.empty();
        }
        held = new Room(now, present.bytes, pace, present.parts);
        return Optional.of(Event.of(
                Event.Kind.PAUSED,
                now,
                LoadControlState.GUARD,
                "The load is paused, because the target's disk" + hasOnly(present.bytes)
                        + " The run ends unless there is more room within "
                        + Format.duration(config.guard().patience()) + "."));
    }

    /** The alert for a run that was ended for the target's disk. It counts against a server that took the room itself. */
    static Optional<Finding> finding(Event stop, RecentHistory recent, RunTrend trend) {
        Double free = stop.figures().get(TARGET_FREE);
        if (free == null) {
            return Optional.empty();
        }
        ToDoubleFunction<SeriesKey> rise = key -> {
            double[] lately = recent.get(key).between(Instant.EPOCH, RunHistory.FOR_EVER);
            Optional<Bucket> whole = trend.curve(key).over(0, trend.seconds());
            return lately.length == 0
                    ? 0
                    : lately[lately.length - 1] - whole.map(Bucket::first).orElse(lately[0]);
        };
        double taken = rise.applyAsDouble(Metric.DATABASE_SIZE_BYTES.of()) + rise.applyAsDouble(walSize(recent));
        // Where target.diskCapacity is what has run out, nothing else can have taken it.
        double lost = recent.all(Metric.DISK_FREE_BYTES).entrySet().stream()
                .filter(disk -> disk.getValue().last().orElse(0) <= free)
                .mapToDouble(disk -> -rise.applyAsDouble(disk.getKey()))
                .max()
                .orElse(0);
        boolean own = taken > 0 && taken >= lost / 2;
        return Optional.of(Explanation.unknown(
                        own
                                ? "The database and its WAL grew by " + Format.bytes(taken) + " in the run."
                                : "The room was not taken by this load.",
                        "Give the server more disk, or lower max_wal_size or the load.")
                .of(DetectorContext.SERVER, own ? Severity.PROBLEM : Severity.NOTICE, stop.text()));
    }

    private Optional<Event> whileHeld(Instant now, Room present) {
        heldSince = requireNonNullElse(heldSince, now);
        double free = present.bytes;
        // A burst that is over must not end a run whose disk could take another sample's worth of it.
        double another = held.pace
                * (double) config.sampling()
                        .interval()
                        .plus(PAUSE_DELAY.dividedBy(2))
                        .toSeconds();
        boolean burst = present.at.isAfter(held.at) && present.pace < held.pace / 10 && free - another >= 2 * reserve;
        if (burst || free >= Math.max(held.bytes, reserve) + reserve) {
            heldSince = null;
            return Optional.of(Event.of(
                    Event.Kind.UNPAUSED,
                    now,
                    LoadControlState.GUARD,
                    "The load goes on, since the target's disk has " + Format.bytes(free) + " free."));
        }
        return hasWaited(heldSince, now)
                ? stop(now, "the target's disk" + hasOnly(free), Map.of(TARGET_FREE, free))
                : Optional.empty();
    }

    /** What counts against {@code target.diskCapacity}. */
    static double taken(RecentHistory recent) {
        return Stream.of(Metric.DATABASE_SIZE_BYTES.of(), walSize(recent), Metric.OTHER_DATABASES_BYTES.of())
                .mapToDouble(size -> recent.get(size).last().orElse(0))
                .sum();
    }

    private static SeriesKey walSize(RecentHistory recent) {
        return (recent.all(Metric.WAL_SIZE_BYTES).isEmpty() ? Metric.WAL_SIZE_BOUND_BYTES : Metric.WAL_SIZE_BYTES).of();
    }

    /** The least of what was measured, and of what {@code target.diskCapacity} leaves. */
    private OptionalDouble free(RecentHistory recent) {
        Long capacity = config.target().diskCapacity();
        DoubleStream allowed =
                capacity == null || recent.all(Metric.DATABASE_SIZE_BYTES).isEmpty()
                        ? DoubleStream.empty()
                        : DoubleStream.of(capacity - taken(recent));
        return DoubleStream.concat(
                        allowed,
                        recent.all(Metric.DISK_FREE_BYTES).values().stream()
                                .flatMapToDouble(series -> series.last().stream()))
                .min();
    }

    private static double pace(Room before, Instant now, double bytes) {
        return (before.bytes - bytes)
                * 1000
                / (double) Math.max(1000, Duration.between(before.at, now).toMillis());
    }

    private String hasOnly(double free) {
        return " has only " + Format.bytes(Math.max(0, free)) + " free" + (free < reserve ? "" : " and is filling fast")
                + ", and guard.minFree is " + Format.bytes(reserve) + ".";
    }

    private boolean hasWaited(@Nullable Instant since, Instant now) {
        return since != null && !since.plus(config.guard().patience()).isAfter(now);
    }

    private static Optional<Event> stop(Instant now, String because, Map<String, Double> figures) {
        return Optional.of(new Event(
                Event.Kind.STOP_ORDERED,
                now,
                null,
                LoadControlState.GUARD,
                "The run was stopped, because " + because,
                figures));
    }
}
