package io.pgsoak.diagnosis.projection;

import io.pgsoak.diagnosis.projection.Range.Bound;
import io.pgsoak.diagnosis.stats.Forecast;
import io.pgsoak.diagnosis.stats.Growth;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;

/** The free space on the server's disk, and what takes it besides the database. WAL counts only up to {@code max_wal_size}, unless something retains it. */
final class DiskRoom {
    /** Less than this share of difference in free space means that data and WAL share a disk. */
    private static final double SAME_DISK = 0.001;
    /** Growth of other files counts once it has gone on for this long. */
    private static final double MIN_FOREIGN_SECONDS = 1800;

    private static final int HALVINGS = 50;

    /** Of the WAL that a slot or the archiver keeps. */
    final Growth retained;
    /** Of other files on the same disk. */
    final Growth foreign;

    private final RunTrend trend;
    private final double shortestSeconds;
    private final double rate;
    private final Growth wal;
    private final double walHeadroom;
    private final double dataHeadroom;
    /** NaN where the WAL has no disk of its own. */
    private final double walRoom;

    /**
     * What a disk is taken to hold.
     *
     * @param bytes NaN if it is not set
     * @param replaces whether it stands in the place of the disk that was measured, and is not only a limit on it
     */
    record Capacity(double bytes, boolean replaces) {}

    /** Takes the least time that a pace may rest on, the load as a multiple of the run's, and {@code max_wal_size} if that is not the run's. */
    DiskRoom(RunTrend trend, Capacity capacity, double shortestSeconds, double rate, double maxWalBytes) {
        this.trend = trend;
        this.shortestSeconds = shortestSeconds;
        this.rate = rate;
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
        walHeadroom = unbounded
                ? Double.POSITIVE_INFINITY
                : Math.max(0, Double.isNaN(maxWalBytes) ? headroom : maxWalBytes - walBytes);

        double dataFree = last(Metric.DISK_FREE_BYTES.of("data"), Double.NaN);
        double walFree = last(Metric.DISK_FREE_BYTES.of("wal"), dataFree);
        double allowed = capacity.bytes
                - last(Metric.DATABASE_SIZE_BYTES.of(), 0)
                - last(Metric.OTHER_DATABASES_BYTES.of(), 0)
                - walBytes;
        boolean measured = Double.isNaN(allowed) || (dataFree < allowed && !capacity.replaces);
        dataHeadroom = measured ? dataFree : allowed;
        walRoom = measured && Math.abs(walFree - dataFree) > SAME_DISK * dataFree ? walFree : Double.NaN;
        foreign = measured ? foreignGrowth() : Growth.NONE;
    }

    boolean isKnown() {
        return Double.isFinite(dataHeadroom);
    }

    /** Some seconds on, when the database has grown by some bytes. Of two disks, on the fuller one. */
    double free(double seconds, double grownBytes, Bound bound) {
        double data = Math.max(0, grownBytes) + pace(foreign, bound) * seconds;
        double log = walBytes(seconds, bound);
        return Double.isNaN(walRoom) ? dataHeadroom - data - log : Math.min(dataHeadroom - data, walRoom - log);
    }

    /** What the WAL grows by in some seconds. */
    double walBytes(double seconds, Bound bound) {
        return Math.min(walHeadroom, rate * pace(wal, bound) * seconds);
    }

    /** Takes what the database has grown by at each time. Infinite if there is room until a horizon. */
    double untilFull(DoubleUnaryOperator grownBytes, Bound bound, double horizon) {
        if (!(free(horizon, grownBytes.applyAsDouble(horizon), bound) <= 0)) {
            return Double.POSITIVE_INFINITY;
        }
        double early = 0;
        double late = Math.min(horizon, Forecast.FARTHEST_SECONDS);
        for (int i = 0; i < HALVINGS; i++) {
            double middle = (early + late) / 2;
            boolean full = free(middle, grownBytes.applyAsDouble(middle), bound) <= 0;
            early = full ? early : middle;
            late = full ? middle : late;
        }
        return late;
    }

    Optional<Growth> growth(SeriesKey key) {
        return Growth.lately(trend.curve(key), trend.seconds(), shortestSeconds);
    }

    private static double pace(Growth growth, Bound bound) {
        return Math.max(0, new Range(growth.slowest(), growth.pace(), growth.fastest()).at(bound));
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

    private double last(SeriesKey key, double otherwise) {
        double last = trend.curve(key).last();
        return Double.isNaN(last) ? otherwise : last;
    }
}
