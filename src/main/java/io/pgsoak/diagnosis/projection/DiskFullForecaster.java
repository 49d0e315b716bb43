package io.pgsoak.diagnosis.projection;

import io.pgsoak.config.VerdictSettings;
import io.pgsoak.diagnosis.projection.Range.Bound;
import io.pgsoak.diagnosis.stats.Forecast;
import io.pgsoak.diagnosis.stats.Growth;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import java.util.Optional;

/** When the server's disk will be full, by the model's course of the database. */
public final class DiskFullForecaster {
    private final RunModel model;
    private final DiskRoom room;
    private final Optional<Growth> database;

    public DiskFullForecaster(RunTrend trend, VerdictSettings verdictSettings, RunModel model) {
        this.model = model;
        Long capacity = verdictSettings.diskCapacity();
        room = new DiskRoom(
                trend,
                new DiskRoom.Capacity(capacity == null ? Double.NaN : capacity.doubleValue(), false),
                Forecast.shortestBasis(verdictSettings),
                1,
                Double.NaN);
        database = room.growth(Metric.DATABASE_SIZE_BYTES.of());
    }

    public Forecast forecast() {
        if (!room.isKnown()) {
            return Forecast.unknown("The size of the server's disk is not known. Set target.diskCapacity.");
        }
        if (database.isEmpty()) {
            return Forecast.tooEarly();
        }
        double seconds = untilFull(Bound.LIKELY);
        String free = Format.bytes(Math.max(0, room.free(0, 0, Bound.LIKELY))) + " is free";
        if (seconds > Forecast.FARTHEST_SECONDS) {
            double grown = model.grownBytes(Bound.LIKELY, Forecast.MIN_REACH_SECONDS);
            return Forecast.notInSight(
                    free + ", and the database is projected to grow by " + Format.bytes(grown) + " in 30 days.");
        }
        // Growth that is going on counts for the earliest time, whether or not the model expects it to last.
        Growth seen = database.get();
        double asSeen = seen.isNotSlowing()
                ? room.untilFull(time -> seen.fastest() * time, Bound.HIGH, Forecast.FARTHEST_SECONDS)
                : seconds;
        return Forecast.expected(
                seconds,
                Math.min(asSeen, untilFull(Bound.HIGH)),
                untilFull(Bound.LOW),
                "The disk is full",
                free + ", and " + Format.bytes(pace() * 3600) + " an hour is projected to be taken."
                        + (model.isBehindBy(seconds) ? " Vacuum is not keeping up." : ""));
    }

    /** The bytes a second that are taken in all, on average until the disk is full. */
    public double pace() {
        double seconds = Math.max(1, Math.min(Forecast.FARTHEST_SECONDS, untilFull(Bound.LIKELY)));
        return (model.grownBytes(Bound.LIKELY, seconds) + room.walBytes(seconds, Bound.LIKELY)) / seconds
                + room.foreign.pace();
    }

    /** Whether the disk fills even at the model's low bound. */
    public boolean isSteady() {
        return untilFull(Bound.LOW) <= Forecast.FARTHEST_SECONDS;
    }

    /** Of the whole database, as it has been measured of late. */
    public Growth database() {
        return database.orElse(Growth.NONE);
    }

    /** Of the rows that are in use, as they would be packed. */
    public Growth live() {
        return room.growth(Metric.LIVE_GROWTH_BYTES.of()).orElse(Growth.NONE);
    }

    public Growth bloat() {
        return room.growth(Metric.BLOAT_GROWTH_BYTES.of()).orElse(Growth.NONE);
    }

    /** Of the WAL that a slot or the archiver keeps. */
    public Growth retained() {
        return room.retained;
    }

    /** Of other files on the same disk. */
    public Growth foreign() {
        return room.foreign;
    }

    private double untilFull(Bound bound) {
        return room.untilFull(seconds -> model.grownBytes(bound, seconds), bound, Forecast.FARTHEST_SECONDS);
    }
}
