package io.pgsoak.model;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * One value: a gauge's level, a counter's running total, or a counter's increase.
 *
 * @param epoch changes when a running total stops being comparable with the last one, as after a reset
 * @param seconds for an increase, the time that it took; otherwise 0
 */
public record Reading(SeriesKey key, double value, long epoch, double seconds) {
    public Reading {
        checkArgument(Double.isFinite(value), "%s is not a number", key);
    }

    public Reading(SeriesKey key, double value, long epoch) {
        this(key, value, epoch, 0);
    }

    public Reading(SeriesKey key, double value) {
        this(key, value, 0);
    }
}
