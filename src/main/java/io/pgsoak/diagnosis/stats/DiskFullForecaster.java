package io.pgsoak.diagnosis.stats;

import io.pgsoak.config.VerdictSettings;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** When the server's disk will be full. WAL counts only up to {@code max_wal_size}, unless something retains it. */
public final class DiskFullForecaster {
    /** Until then, growth may just be tables taking the free space that they then reuse. */
    public static final double SETTLING_SECONDS = 1800;

    /** Less than this share of difference in free space means that data and WAL share a disk. */
    private static final double SAME_DISK = 0.001;
    /** Growth of other files counts once it has gone on for this long. */
    private static final double MIN_FOREIGN_SECONDS = 1800;

    private final RunTrend trend;
    private final VerdictSettings verdictSettings;
    private final boolean behind;
    private final Optional<Growth> database;
    private final Growth wal;
    private final Growth retained;
    private final Growth foreign;
    private final double walHeadroom;
    private final double dataHeadroom;
    /** NaN where the WAL has no disk of its own. */
    private final double walRoom;

    /** Takes the alerts that fire, since bloat is not expected to level off while vacuum is behind. */
    public DiskFullForecaster(RunTrend trend, VerdictSettings verdictSettings, List<Alert> firing) {
        OptionalDouble behindSince = firing.stream()
                .filter(alert -> alert.name() == AlertName.VACUUM_BEHIND || alert.name() == AlertName.HORIZON_HELD)
                .mapToDouble(alert -> trend.secondAt(alert.firedAt())
                        - (double) verdictSettings.window().toSeconds())
                .min();
        behind = behindSince.isPresent();
        this.trend = trend;
        this.verdictSettings = verdictSettings;
        database = growth(Metric.DATABASE_SIZE_BYTES.of())
                .map(lately -> behind ? withCycles(lately, trend, Math.max(0, behindSince.getAsDouble())) : lately);
        retained = growth(Metric.WAL_RETAINED_BYTES.of())
                .filter(growth -> growth.slowest() >= 0)
                .orElse(Growth.NONE);
        SeriesKey walSize = (Double.isNaN(last(Metric.WAL_SIZE_BYTES.of(), Double.NaN))
                        ? Metric.WAL_SIZE_BOUND_BYTES
                        : Metric.WAL_SIZE_BYTES)
                .of();
        double walBytes = last(walSize, 0);
        double headroom = last(Metric.MAX_WAL_SIZE_BYTES.of(), 0) - walBytes;
        Growth directory = growth(walSize).orElse(Growth.NONE);
        wal = retained.pace() > 0 ? retained : directory;
        boolean unbounded = retained.pace() > 0 || (headroom < 0 && directory.isNotSlowing());
        walHeadroom = unbounded ? Double.POSITIVE_INFINITY : Math.max(0, headroom);

        double dataFree = last(Metric.DISK_FREE_BYTES.of("data"), Double.NaN);
        double walFree = last(Metric.DISK_FREE_BYTES.of("wal"), dataFree);
        Long capacity = verdictSettings.diskCapacity();
        double allowed = capacity == null
                ? Double.NaN
                : capacity
                        - last(Metric.DATABASE_SIZE_BYTES.of(), 0)
                        - last(Metric.OTHER_DATABASES_BYTES.of(), 0)
                        - walBytes;
        boolean measured = Double.isNaN(allowed) || dataFree < allowed;
        dataHeadroom = measured ? dataFree : allowed;
        walRoom = measured && Math.abs(walFree - dataFree) > SAME_DISK * dataFree ? walFree : Double.NaN;
        foreign = measured ? foreignGrowth() : Growth.NONE;
    }

    public Forecast forecast() {
        if (Double.isNaN(dataHeadroom)) {
            return Forecast.unknown("The size of the server's disk is not known. Set target.diskCapacity.");
        }
        if (database.isEmpty()) {
            return Forecast.tooEarly();
        }
        double seconds = untilFull(Growth::pace);
        String free = Format.bytes(Math.max(0, Double.isNaN(walRoom) ? dataHeadroom : Math.min(dataHeadroom, walRoom)))
                + " is free";
        if (seconds > Forecast.FARTHEST_SECONDS) {
            return Forecast.notInSight(free + ", and the database has hardly grown in the last "
                    + Format.seconds(database.get().seconds()) + ".");
        }
        double pace = pace();
        boolean bloating = bloat().pace() > Math.max(pace / 2, live().pace());
        boolean settling = bloating && !behind && trend.seconds() < SETTLING_SECONDS;
        return Forecast.expected(
                seconds,
                untilFull(Growth::fastest),
                settling ? Forecast.until(dataHeadroom, live().slowest()) : untilFull(Growth::slowest),
                "The disk is full",
                free + ", and " + Format.bytes(pace * 3600) + " an hour is taken, going by the last "
                        + Format.seconds(database.get().seconds()) + "."
                        + (settling
                                ? " Most of that is bloat, which levels off if vacuum keeps up."
                                : bloating && behind ? " Vacuum is not keeping up." : ""));
    }

    /** The bytes a second that are taken in all, on average until the disk is full. */
    public double pace() {
        double log = Math.min(
                wal.pace(), walHeadroom / Math.max(1, Math.min(Forecast.FARTHEST_SECONDS, untilFull(Growth::pace))));
        return Math.max(0, database().pace()) + foreign.pace() + Math.max(0, log);
    }

    /** Whether the disk fills even at the slowest of the recent paces. */
    public boolean isSteady() {
        return untilFull(Growth::slowest) <= Forecast.FARTHEST_SECONDS;
    }

    /** Of the whole database. */
    public Growth database() {
        return database.orElse(Growth.NONE);
    }

    /** Of the rows that are in use, as they would be packed. */
    public Growth live() {
        return growth(Metric.LIVE_GROWTH_BYTES.of()).orElse(Growth.NONE);
    }

    public Growth bloat() {
        return growth(Metric.BLOAT_GROWTH_BYTES.of()).orElse(Growth.NONE);
    }

    /** Of the WAL that a slot or the archiver keeps. */
    public Growth retained() {
        return retained;
    }

    /** Of other files on the same disk. */
    public Growth foreign() {
        return foreign;
    }

    /**
     * While vacuum is behind, growth comes in waves as long as its rounds, and the last interval may lie between two. So any pace
     * that has been seen since it fell behind may come again.
     */
    private static Growth withCycles(Growth lately, RunTrend trend, double from) {
        double fastest = Growth.over(trend.curve(Metric.DATABASE_SIZE_BYTES.of()), from, trend.seconds())
                .filter(since -> since.seconds() > lately.seconds())
                .map(since -> Math.max(since.fastest(), lately.fastest()))
                .orElse(lately.fastest());
        return new Growth(lately.pace(), lately.slowest(), fastest, lately.latest(), lately.seconds());
    }

    private double untilFull(ToDoubleFunction<Growth> which) {
        double data = Math.max(0, which.applyAsDouble(database())) + which.applyAsDouble(foreign);
        double log = Math.max(0, which.applyAsDouble(wal));
        if (!Double.isNaN(walRoom)) {
            return Math.min(
                    Forecast.until(dataHeadroom, data),
                    walRoom <= walHeadroom ? Forecast.until(walRoom, log) : Double.POSITIVE_INFINITY);
        }
        double together = Forecast.until(dataHeadroom, data + log);
        return log == 0 || together * log <= walHeadroom ? together : Forecast.until(dataHeadroom - walHeadroom, data);
    }

    /** What the free space loses beyond what the server takes, if that is as much again and goes on and on. */
    private Growth foreignGrowth() {
        double end = trend.seconds();
        double own = Stream.of(Metric.DATABASE_SIZE_BYTES, Metric.WAL_SIZE_BYTES)
                .flatMap(size -> Growth.over(trend.curve(size.of()), end / 2, end).stream())
                .mapToDouble(growth -> Math.max(0, growth.fastest()))
                .sum();
        return Growth.over(trend.curve(Metric.DISK_FREE_BYTES.of("data")), end / 2, end)
                .filter(free -> free.seconds() >= MIN_FOREIGN_SECONDS
                        && -free.fastest() > Math.max(2 * own, -free.slowest() / 3))
                .map(free -> new Growth(
                        -free.pace() - own,
                        -free.fastest() - own,
                        -free.slowest() - own,
                        -free.latest() - own,
                        free.seconds()))
                .orElse(Growth.NONE);
    }

    private Optional<Growth> growth(SeriesKey key) {
        return Growth.lately(trend.curve(key), trend.seconds(), Forecasts.shortestBasis(verdictSettings));
    }

    private double last(SeriesKey key, double otherwise) {
        double last = trend.curve(key).last();
        return Double.isNaN(last) ? otherwise : last;
    }
}
