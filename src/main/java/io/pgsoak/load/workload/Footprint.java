package io.pgsoak.load.workload;

import org.jspecify.annotations.Nullable;

/**
 * About how much space a workload takes, for the checks before a run.
 *
 * @param units how many are loaded; 0 if the size is not known
 * @param unit such as {@code warehouse}
 * @param option what sets their number, up to that number
 * @param growth null if it cannot be known beforehand, as with a user's script
 */
public record Footprint(
        int units,
        String unit,
        double bytesEach,
        String option,
        @Nullable Growth growth) {
    public static final Footprint UNKNOWN = new Footprint(0, "", 0, "", null);

    /**
     * What a run adds.
     *
     * @param bloatShare of the loaded data, in the steady state
     * @param dataBytes for each transaction
     * @param walBytes for each transaction
     */
    public record Growth(double bloatShare, double dataBytes, double walBytes) {}
}
