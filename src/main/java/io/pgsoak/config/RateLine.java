package io.pgsoak.config;

import com.google.common.collect.Streams;
import io.pgsoak.model.Labelled;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A line of the schedule that sets the rate. */
record RateLine(Shape shape, ScheduleTimes times, List<Double> rates) {

    /** Each is the key that holds the rates. */
    enum Shape implements Labelled {
        /** One rate, for a time or from then on. */
        RATE,
        /** From one rate to another, where it stays unless it repeats. */
        RAMP,
        /** Through evenly spaced points and back to the first, again and again. */
        CURVE
    }

    /** A line has one of them. */
    record Keys(
            @Allowed(min = "" + LoadConfig.MIN_RATE, max = "" + LoadConfig.MAX_RATE) @Nullable
            Double rate,

            @Allowed(minItems = 2, maxItems = 2, max = "" + LoadConfig.MAX_RATE)
            List<Double> ramp,

            @Allowed(minItems = 2, maxItems = 2000, max = "" + LoadConfig.MAX_RATE)
            List<Double> curve) {}

    static RateLine of(ConfigGroup line, Shape shape, ScheduleTimes times) {
        Keys keys = line.bind(Keys.class);
        List<Double> rates = Streams.concat(Stream.ofNullable(keys.rate), keys.ramp.stream(), keys.curve.stream())
                // At no rate at all, the next transaction would never be due.
                .map(rate -> Math.max(rate, LoadConfig.MIN_RATE))
                .toList();
        if (shape == Shape.CURVE && times.every() == 0) {
            throw line.wrong("every", "the length of the curve, such as 1d");
        }
        if (shape == Shape.CURVE && times.length() > 0) {
            throw line.wrong("for", "left out, since a curve fills all of 'every'");
        }
        if (times.length() == 0 && (shape == Shape.RAMP || (shape == Shape.RATE && times.every() > 0))) {
            throw line.wrong("for", "the length of the " + (shape == Shape.RAMP ? "ramp" : "burst") + ", such as 10m");
        }
        return new RateLine(shape, times, rates);
    }

    /** The mean rate of a second; NaN where the line does not apply. */
    double at(long second) {
        long start = times.lastStart(second);
        if (start < 0) {
            return Double.NaN;
        }
        double into = (double) (second - start) + 0.5;
        if (shape == Shape.CURVE) {
            double place = into / (double) times.every() * rates.size();
            return between(rates.get((int) place), rates.get(((int) place + 1) % rates.size()), place % 1);
        }
        if (times.length() > 0 && into > (double) times.length()) {
            return shape == Shape.RAMP && times.every() == 0 ? rates.get(1) : Double.NaN;
        }
        return shape == Shape.RATE ? rates.get(0) : between(rates.get(0), rates.get(1), into / (double) times.length());
    }

    private static double between(double from, double to, double share) {
        return from + (to - from) * share;
    }
}
