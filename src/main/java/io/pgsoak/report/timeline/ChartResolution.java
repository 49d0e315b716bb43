package io.pgsoak.report.timeline;

import io.pgsoak.history.Resolution;
import java.time.Duration;
import java.util.List;

/**
 * How finely a timeline is read. Reading costs by the frame, so a step is raised to whole minutes or hours where the
 * range has too many seconds or minutes.
 *
 * @param throughput is cheap to read, and shows the single seconds
 * @param latency has a histogram for each type of transaction in each frame
 */
public record ChartResolution(Bound throughput, Bound latency, Bound rest) {
    /** As fine as a screen shows, and quick whatever the range. */
    public static final ChartResolution SCREEN =
            new ChartResolution(new Bound(1500, 12_000), new Bound(600, 1500), new Bound(600, 3000));

    /** The same with throughput at its coarser step sooner, for a first picture. */
    public static final ChartResolution QUICK = new ChartResolution(new Bound(1500, 4000), SCREEN.latency, SCREEN.rest);

    /** For zooming where there is no daemon to ask: the seconds of three hours, or the minutes of a week. */
    static final ChartResolution FINE =
            new ChartResolution(new Bound(11_000, 60_000), new Bound(11_000, 12_000), new Bound(2200, 12_000));

    static final ChartResolution SKETCH =
            new ChartResolution(new Bound(200, 1500), new Bound(200, 1500), new Bound(200, 1500));

    private static final List<Integer> STEP_SECONDS =
            List.of(1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 86_400);

    /** The most points of a chart, and the most frames of a source that are read for it. */
    record Bound(int points, int frames) {
        Duration step(Duration range) {
            return STEP_SECONDS.stream()
                    .map(Duration::ofSeconds)
                    .filter(step -> range.dividedBy(step) <= points)
                    .filter(step -> Resolution.forStep(step) == Resolution.HOUR
                            || range.dividedBy(Resolution.forStep(step).length()) <= frames)
                    .findFirst()
                    .orElse(Duration.ofDays(7));
        }
    }
}
