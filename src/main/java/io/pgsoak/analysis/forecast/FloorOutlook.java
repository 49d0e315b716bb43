package io.pgsoak.analysis.forecast;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.analysis.Fall;
import io.pgsoak.analysis.Falls;
import io.pgsoak.analysis.Line;
import io.pgsoak.analysis.Stats;
import io.pgsoak.config.Terms;
import io.pgsoak.history.Course;
import io.pgsoak.history.Curve;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import java.util.Arrays;

/** When throughput will be under its floor: {@code limits.minTps}, or else four fifths of what it began with. */
final class FloorOutlook {
    private static final double USUAL_FLOOR = 0.8;
    private static final double LEAST_FALL = 0.05;
    private static final int BLOCKS = 16;
    /** The fall of a slope may be off by about this many times the scatter around it. */
    private static final double SCATTERS = 2.5;

    private static final Forecast HIDDEN =
            Forecast.unknown("A fixed rate does not show how much the server has in reserve.");

    private FloorOutlook() {}

    static Forecast forecast(Course course, Terms terms) {
        double end = course.seconds();
        double from = Falls.warmUp(course, terms.window());
        boolean fixed = course.hasFixedRate(terms.fixedRate());
        if (end - from < 2 * Forecasts.shortestBasis(terms)) {
            return fixed ? HIDDEN : Forecast.tooEarly();
        }
        Curve throughput = course.curve(Metric.THROUGHPUT_TPS.of());
        double[] means = throughput.blocks(from, end, BLOCKS);
        double floor = requireNonNullElse(
                terms.limits().minTps(), USUAL_FLOOR * Stats.median(Arrays.copyOf(means, BLOCKS / 4)));
        String what = "Throughput is under " + Words.number(floor) + " tps";
        double[] lately = Arrays.copyOfRange(means, BLOCKS - 3, BLOCKS);
        // Under a fixed rate, a fall to the usual floor may be what a schedule asks for.
        boolean asked = fixed && terms.scheduled();
        if (Stats.max(lately) < floor && !asked) {
            return Forecast.expected(0, 0, 0, what, "It stands at " + Words.number(Stats.median(lately)) + ".");
        }
        if (fixed) {
            return HIDDEN;
        }
        Fall fall = new Falls(course, terms.window())
                .find(LEAST_FALL)
                .filter(found -> found.shape() == Fall.Shape.SLOPE)
                .orElse(null);
        if (fall == null) {
            return Forecast.notInSight("Throughput shows no decline towards " + Words.number(floor) + " tps.");
        }
        double seconds = end - fall.from();
        Line line = Line.through(throughput.blocks(fall.from(), end, BLOCKS)).orElseThrow();
        double lost = -line.slope() * BLOCKS;
        double doubt = SCATTERS * line.scatter();
        double room = line.at(BLOCKS - 0.5) - floor;
        return Forecast.expected(
                Math.min(Forecast.FARTHEST_SECONDS, Forecast.until(room, lost / seconds)),
                Forecast.until(room - doubt / 2, (lost + doubt) / seconds),
                Forecast.until(room + doubt / 2, (lost - doubt) / seconds),
                what,
                "It has lost " + Words.number(lost) + " tps in the last " + Words.seconds(seconds) + ".");
    }
}
