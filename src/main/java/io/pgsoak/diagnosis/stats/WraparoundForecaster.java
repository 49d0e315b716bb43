package io.pgsoak.diagnosis.stats;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.config.VerdictSettings;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.Format;
import io.pgsoak.model.IdKind;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** When the next freeze is due, and when the server would stop for want of transaction or multixact ids. */
public record WraparoundForecaster(RunTrend trend, VerdictSettings verdictSettings) {
    private static final double FROZEN_TO = 0.9;

    /** The server refuses new ids about three million short of 2^31. */
    public static final double LAST_AGE = 0x1p31 - 3e6;

    private static final int PARTS = 4;

    /**
     * A freeze that is to come.
     *
     * @param table the one whose own limit brings it about; empty for the server's limit
     */
    public record Due(double seconds, IdKind ids, String table) {}

    /** The first, at the present pace; empty if none is in sight. */
    public Optional<Due> next() {
        Stream<Due> ofServer =
                Stream.of(IdKind.values()).map(ids -> due(last(ids.maxAge()) - last(ids.serverAge()), ids, ""));
        Stream<Due> ofTables = trend.latest(Metric.FREEZE_DUE_IDS).stream()
                .map(key ->
                        due(last(key), Labelled.parse(IdKind.class, key.labels().get(1)), key.subject()));
        return Stream.concat(ofServer, ofTables)
                .filter(due -> due.seconds <= Forecast.FARTHEST_SECONDS)
                .min(Comparator.comparingDouble(Due::seconds));
    }

    /** For the kind of id that runs out first. */
    public Forecast forecast() {
        return forecast(Collections.min(
                List.of(IdKind.values()),
                Comparator.comparingLong(
                                (IdKind ids) -> requireNonNullElse(forecast(ids).seconds(), Long.MAX_VALUE))
                        .thenComparingDouble(this::unchecked)));
    }

    public Forecast forecast(IdKind ids) {
        double age = last(ids.serverAge());
        double freezeAge = last(ids.maxAge());
        double[] paces = paces(ids);
        double end = trend.seconds();
        double shortest = Forecast.shortestBasis(verdictSettings);
        Growth growth = end < shortest
                ? null
                : Growth.over(trend.curve(ids.serverAge()), end - shortest, end).orElse(null);
        if (Double.isNaN(age + freezeAge) || paces.length == 0 || growth == null) {
            return Forecast.tooEarly();
        }
        String state = "The oldest id is " + Format.count(age, ids.label()) + " old, and freezing is due at "
                + Format.number(freezeAge) + ".";
        if (unchecked(ids) > Forecast.FARTHEST_SECONDS) {
            return Forecast.notInSight(state + " Hardly any ids are being used.");
        }
        // The age is over its limit from when a freeze falls due until that ends. One that has ended of late shows that
        // they do.
        boolean frozen = age < 2 * freezeAge && trend.curve(ids.serverAge()).lastFall(FROZEN_TO) > end - 2 * shortest;
        if (age <= freezeAge || frozen || !growth.isSteady()) {
            return Forecast.notInSight(
                    state + " With no freezing at all, the ids would last " + Format.roughly(unchecked(ids)) + ".");
        }
        double room = LAST_AGE - age;
        return Forecast.expected(
                Forecast.until(room, growth.pace()),
                Forecast.until(room, Math.max(growth.fastest(), Stats.max(paces))),
                Forecast.until(room, growth.slowest()),
                "Unless freezing catches up, the server stops taking writes",
                state);
    }

    /** How long the ids would last with no freezing at all. */
    private double unchecked(IdKind ids) {
        return due(LAST_AGE - last(ids.serverAge()), ids, "").seconds;
    }

    private Due due(double room, IdKind ids, String table) {
        double[] paces = paces(ids);
        return new Due(
                paces.length == 0 || Double.isNaN(room)
                        ? Double.POSITIVE_INFINITY
                        : Forecast.until(room, Stats.mean(paces)),
                ids,
                table);
    }

    private double[] paces(IdKind ids) {
        double end = trend.seconds();
        return Arrays.stream(trend.curve(ids.assigned()).blocks(end / 2, end, PARTS))
                .filter(Double::isFinite)
                .toArray();
    }

    private double last(SeriesKey gauge) {
        return trend.curve(gauge).last();
    }
}
