package io.pgsoak.diagnosis.projection;

import static io.pgsoak.diagnosis.projection.KeptProjections.*;

import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How far off the projection was that a run made of itself.
 *
 * @param fromSeconds the load that it rested on
 * @param seconds the time that it is scored at
 * @param error of the database's size, as a share of the true one
 * @param lineError the same for a straight line through the second half of what it rested on
 * @param rateChanged whether the load was set to another rate after it was made
 */
public record ProjectionScore(
        long fromSeconds,
        long seconds,
        long bytes,
        long lowBytes,
        long highBytes,
        long actualBytes,
        double error,
        boolean inRange,
        double lineError,
        boolean rateChanged,
        String text) {

    /** Of the last projection that the run has gone on for as long again after; empty if there is none. */
    public static Optional<ProjectionScore> of(List<Event> made, Observations seen) {
        return made.stream()
                .filter(event -> 2 * event.figures().getOrDefault(FROM, Double.NaN) <= seen.seconds())
                .reduce((earlier, later) -> later)
                .filter(event -> Projector.hasBasis(seen))
                .map(event -> of(event.figures(), seen));
    }

    private static ProjectionScore of(Map<String, Double> figures, Observations seen) {
        double from = figure(figures, FROM);
        double seconds = Math.min(figure(figures, UNTIL), seen.seconds());
        double parts = Course.PARTS * (seconds - from) / (figure(figures, UNTIL) - from);
        Range bytes = new Range(at(figures, LOW, parts), at(figures, BYTES, parts), at(figures, HIGH, parts));
        Level size = Level.of(seen.databaseSize());
        double actual = size.at(seconds);
        double error = bytes.likely() / actual - 1;
        double lineError = (at(figures, BYTES, 0) + figure(figures, LINE) * (seconds - from)) / actual - 1;
        boolean inRange = actual >= bytes.low() && actual <= bytes.high();
        boolean rateChanged = seen.trend.rateSince() > from;
        return new ProjectionScore(
                Math.round(from),
                Math.round(seconds),
                Math.round(bytes.likely()),
                Math.round(bytes.low()),
                Math.round(bytes.high()),
                Math.round(actual),
                error,
                inRange,
                lineError,
                rateChanged,
                "The projection from the first " + Format.seconds(from) + " was " + off(error) + ": "
                        + Format.bytes(bytes.likely()) + " after " + Format.seconds(seconds) + ", against "
                        + Format.bytes(actual) + ", which is " + (inRange ? "within" : "outside") + " its range of "
                        + Format.bytes(bytes.low()) + " to " + Format.bytes(bytes.high()) + ". A straight line was "
                        + off(lineError) + "." + (rateChanged ? " The rate was changed in between." : ""));
    }

    private static String off(double error) {
        return Format.percent(Math.abs(error)) + (error < 0 ? " low" : " high");
    }

    private static double at(Map<String, Double> figures, String name, double parts) {
        int part = Math.min(Course.PARTS - 1, (int) parts);
        double earlier = figure(figures, name + part);
        return earlier + (figure(figures, name + (part + 1)) - earlier) * (parts - part);
    }

    private static double figure(Map<String, Double> figures, String name) {
        return figures.getOrDefault(name, Double.NaN);
    }
}
