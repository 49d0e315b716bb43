package io.pgsoak.diagnosis.stats;

import static com.google.common.base.Preconditions.checkArgument;

import org.jspecify.annotations.Nullable;

/**
 * What one run says of a quantity that cannot be negative.
 *
 * @param noise null if the run is too short to tell it
 */
public record Estimate(double value, @Nullable Noise noise) {
    /** Far beyond anything that is measured, and small enough to be squared. */
    private static final double MAX_SIZE = 1e30;

    public Estimate {
        checkArgument(value >= 0 && value <= MAX_SIZE, "a value must be from 0 to %s", MAX_SIZE);
    }

    /** A standard error in the value's unit, and the degrees of freedom that it rests on. */
    public record Noise(double error, double freedom) {
        public Noise {
            checkArgument(error >= 0 && error <= MAX_SIZE, "an error must be from 0 to %s", MAX_SIZE);
            checkArgument(freedom >= 1 && freedom <= 1e6, "degrees of freedom must be from 1 to a million");
        }

        Noise times(double factor) {
            return new Noise(Math.min(MAX_SIZE, error * factor), freedom);
        }
    }

    public Estimate times(double factor) {
        return new Estimate(Math.min(MAX_SIZE, value * factor), noise == null ? null : noise.times(factor));
    }
}
