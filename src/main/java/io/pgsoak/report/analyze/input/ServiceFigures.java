package io.pgsoak.report.analyze.input;

/**
 * What a file says of an interval besides its rate. Each is NaN where it says nothing, or nothing possible.
 *
 * @param latencySeconds the mean, from when each transaction was due
 * @param lagSeconds the mean time from when each was due until it was sent
 * @param failed in a track, failures a second; in a report, as {@link PeriodicReports} was told
 */
public record ServiceFigures(double latencySeconds, double lagSeconds, double failed) {
    public static final ServiceFigures NONE = new ServiceFigures(Double.NaN, Double.NaN, Double.NaN);

    private static final double MAX_VALUE = 1e15;

    public ServiceFigures {
        latencySeconds = inRange(latencySeconds);
        lagSeconds = inRange(lagSeconds);
        failed = inRange(failed);
    }

    public boolean isEmpty() {
        return Double.isNaN(latencySeconds) && Double.isNaN(lagSeconds) && Double.isNaN(failed);
    }

    private static double inRange(double value) {
        return value >= 0 && value <= MAX_VALUE ? value : Double.NaN;
    }
}
