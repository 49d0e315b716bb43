package io.pgsoak.model;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * One value as the server gave it: a gauge's level, or a counter's running total.
 *
 * @param epoch changes when a counter stops being comparable with its last reading, as when its table is replaced
 */
public record Reading(SeriesKey key, double value, long epoch) {
    public Reading {
        checkArgument(Double.isFinite(value), "%s is not a number", key);
    }

    public Reading(SeriesKey key, double value) {
        this(key, value, 0);
    }
}
