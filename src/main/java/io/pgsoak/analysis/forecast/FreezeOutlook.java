package io.pgsoak.analysis.forecast;

import io.pgsoak.analysis.Growth;
import io.pgsoak.analysis.Stats;
import io.pgsoak.config.Terms;
import io.pgsoak.history.Course;
import io.pgsoak.history.Curve;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalDouble;

/** When the next freeze is due, and when the server would stop for want of transaction ids. */
public final class FreezeOutlook {
    /** The server refuses new ids about three million short of 2^31. */
    public static final double LAST_AGE = 0x1p31 - 3e6;

    private static final int PARTS = 4;

    private final double age;
    private final double freezeAge;
    private final double[] paces;
    private final Optional<Growth> ageing;

    public FreezeOutlook(Course course, Terms terms) {
        Curve ages = course.curve(Metric.SERVER_AGE_XIDS.of());
        double end = course.seconds();
        age = ages.last();
        freezeAge = course.curve(Metric.FREEZE_MAX_AGE_XIDS.of()).last();
        paces = Arrays.stream(course.curve(Metric.XIDS_ASSIGNED.of()).blocks(end / 2, end, PARTS))
                .filter(Double::isFinite)
                .toArray();
        double shortest = Forecasts.shortestBasis(terms);
        ageing = end < shortest ? Optional.empty() : Growth.over(ages, end - shortest, end);
    }

    /** Seconds until the oldest id reaches {@code autovacuum_freeze_max_age}; empty if that is not in sight. */
    public OptionalDouble untilFreeze() {
        double seconds = paces.length == 0 ? Double.NaN : Forecast.until(freezeAge - age, Stats.mean(paces));
        return seconds <= Forecast.FARTHEST_SECONDS ? OptionalDouble.of(seconds) : OptionalDouble.empty();
    }

    public Forecast forecast() {
        if (Double.isNaN(age + freezeAge) || paces.length == 0 || ageing.isEmpty()) {
            return Forecast.tooEarly();
        }
        String state = "The oldest id is " + Words.number(age) + " transactions old, and freezing is due at "
                + Words.number(freezeAge) + ".";
        double room = LAST_AGE - age;
        double unchecked = Forecast.until(room, Stats.mean(paces));
        Growth growth = ageing.get();
        if (unchecked > Forecast.FARTHEST_SECONDS) {
            return Forecast.notInSight(state + " Hardly any ids are being used.");
        }
        if (age <= freezeAge || !growth.isSteady()) {
            return Forecast.notInSight(
                    state + " With no freezing at all, the ids would last " + Words.seconds(unchecked) + ".");
        }
        return Forecast.expected(
                Forecast.until(room, growth.pace()),
                Forecast.until(room, Math.max(growth.fastest(), Stats.max(paces))),
                Forecast.until(room, growth.slowest()),
                "Unless freezing catches up, the server stops taking writes",
                state);
    }
}
