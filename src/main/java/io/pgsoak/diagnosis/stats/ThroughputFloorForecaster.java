package io.pgsoak.diagnosis.stats;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.config.VerdictSettings;
import io.pgsoak.history.RunTrend;
import io.pgsoak.history.TrendSeries;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import java.util.Arrays;

/** When throughput will be under its floor: {@code limits.minTps}, or else four fifths of what it began with. */
public final class ThroughputFloorForecaster {
    private static final double USUAL_FLOOR = 0.8;
    private static final double MIN_FALL = 0.05;
    private static final int BLOCKS = 16;
    /** The fall of a slope may be off by about this many times the scatter around it. */
    private static final double SCATTERS = 2.5;

    private static final Forecast HIDDEN =
            Forecast.unknown("A fixed rate does not show how much the server has in reserve.");

    private ThroughputFloorForecaster() {}

    public static Forecast forecast(RunTrend trend, VerdictSettings verdictSettings) {
        double end = trend.seconds();
        double from = ThroughputDropFinder.warmUp(trend, verdictSettings.window());
        boolean fixed = trend.hasFixedRate(verdictSettings.fixedRate());
        if (end - from < 2 * Forecast.shortestBasis(verdictSettings)) {
            return fixed ? HIDDEN : Forecast.tooEarly();
        }
        TrendSeries throughput = trend.curve(Metric.THROUGHPUT_TPS.of());
        double[] means = throughput.blocks(from, end, BLOCKS);
        double floor = requireNonNullElse(
                verdictSettings.limits().minTps(), USUAL_FLOOR * Stats.median(Arrays.copyOf(means, BLOCKS / 4)));
        String what = "Throughput is under " + Format.number(floor) + " tps";
        double[] lately = Arrays.copyOfRange(means, BLOCKS - 3, BLOCKS);
        // Under a fixed rate, a fall to the usual floor may be what a schedule asks for.
        boolean asked = fixed && verdictSettings.scheduled();
        if (Stats.max(lately) < floor && !asked) {
            return Forecast.expected(0, 0, 0, what, "It stands at " + Format.number(Stats.median(lately)) + ".");
        }
        if (fixed) {
            return HIDDEN;
        }
        ThroughputDrop fall = new ThroughputDropFinder(trend, verdictSettings.window())
                .find(MIN_FALL)
                .filter(found -> found.shape() == ThroughputDrop.Shape.SLOPE)
                .orElse(null);
        if (fall == null) {
            return Forecast.notInSight("Throughput shows no decline towards " + Format.number(floor) + " tps.");
        }
        double seconds = end - fall.from();
        TheilSenFit line =
                TheilSenFit.through(throughput.blocks(fall.from(), end, BLOCKS)).orElseThrow();
        double lost = -line.slope() * BLOCKS;
        double doubt = SCATTERS * line.scatter();
        double room = line.at(BLOCKS - 0.5) - floor;
        return Forecast.expected(
                Math.min(Forecast.FARTHEST_SECONDS, Forecast.until(room, lost / seconds)),
                Forecast.until(room - doubt / 2, (lost + doubt) / seconds),
                Forecast.until(room + doubt / 2, (lost - doubt) / seconds),
                what,
                "It has lost " + Format.number(lost) + " tps in the last " + Format.seconds(seconds) + ".");
    }
}
