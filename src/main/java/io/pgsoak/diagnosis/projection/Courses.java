package io.pgsoak.diagnosis.projection;

import io.pgsoak.diagnosis.projection.Range.Bound;
import java.util.function.ToDoubleFunction;

/**
 * The model, run at each of its three bounds.
 *
 * @param from the seconds of load that the run had done
 */
record Courses(ServerModel model, double from, Course low, Course likely, Course high) {
    // What the model leaves out, on top of what the run leaves in doubt: maps, catalogs, and the luck of the busiest
    // nap.
    private static final double DOUBT_BYTES = 1 << 20;
    private static final double DOUBT_OF_WRITTEN = 0.05;
    private static final double DOUBT_OF_GROWTH = 0.04;
    /** A vacuum that is behind lets tables grow in waves, whose timing a small difference changes. */
    private static final double DOUBT_OF_WAVES = 0.15;

    /** Takes for how long to run it. */
    static Courses of(ServerModel model, double from, double seconds) {
        double first = Math.max(1, from / 4);
        return new Courses(
                model,
                from,
                new Course(model, Bound.LOW, seconds, first),
                new Course(model, Bound.LIKELY, seconds, first),
                new Course(model, Bound.HIGH, seconds, first));
    }

    Course at(Bound bound) {
        return switch (bound) {
            case LOW -> low;
            case LIKELY -> likely;
            case HIGH -> high;
        };
    }

    /** The least, the likely and the greatest of a figure. A worse bound does not make every figure greater. */
    Range range(ToDoubleFunction<Course> figure) {
        double one = figure.applyAsDouble(low);
        double other = figure.applyAsDouble(high);
        return new Range(Math.min(one, other), figure.applyAsDouble(likely), Math.max(one, other));
    }

    /** The size of the database some seconds on. */
    Range bytes(double seconds) {
        Range bytes = range(course -> course.bytesAt(seconds));
        return widened(bytes, DOUBT_BYTES, model.writtenBytes(), likely.bytes[0], seconds);
    }

    /** The same for a relation, with its size now. */
    Range relationBytes(Range bytes, boolean written, double now, double seconds) {
        return written ? widened(bytes, 2 * Pass.PAGE_BYTES, now, now, seconds) : bytes;
    }

    private Range widened(Range bytes, double least, double written, double now, double seconds) {
        double ofSize = (least + DOUBT_OF_WRITTEN * written) * seconds / (seconds + from / 4);
        double ofGrowth =
                (likely.isOverloaded() ? DOUBT_OF_WAVES : DOUBT_OF_GROWTH) * Math.max(0, bytes.likely() - now);
        double low = Math.max(Math.min(now, bytes.low()), bytes.low() - ofGrowth) - ofSize;
        return new Range(Math.max(bytes.low() / 2, low), bytes.likely(), bytes.high() + ofGrowth + ofSize);
    }
}
